#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "interp/template.hpp"
#include "interp/template_id.hpp"

// A hot method's last stream is *tuned*. Its instructions keep their words, but name codelets that do less, because of
// what the translator has found out. Such a codelet holds nothing of any one method, and all methods share it.
namespace vm {

// A *pin* is a register that holds a copy of one slot throughout a loop. Each write goes to the frame too, so nothing
// outside the loop knows of pins. They are numbered from 1, the floating ones last.
inline constexpr uint8_t integer_pins = 6;
inline constexpr uint8_t floating_pins = 6;
// Floating pins that hold no slot hold the targets of backward branches. Reading a target from the stream makes each
// round's instructions wait for the last round's.
inline constexpr uint8_t pinned_targets = 3;
// The instruction has a word for each of those after its fixed ones.
inline constexpr int32_t load_pins_length = word_size * (1 + word_count<layout::Pins> + pinned_targets);
// Stands for the top-of-stack register, in a field or an element whose slot the last instruction wrote.
inline constexpr uint8_t pin_of_tos = integer_pins + floating_pins + 1;

// How a codelet reaches one operand, or its result.
struct Access {
  bool operator==(const Access&) const = default;

  uint8_t pin = 0;           // Of the operand's first slot, or 0.
  uint8_t second_pin = 0;    // Of its second.
  bool is_not_null = false;  // The object in the first slot.
  int8_t implied = 0;        // The operand's second word, if the codelet need not read it.
};

enum class Poll : uint8_t {
  at_target,
  never,
  before_target,  // The target is just after a load_pins, which has the label.
};

struct Tuning {
  bool operator==(const Tuning&) const = default;

  std::array<Access, max_operands> operands{};
  Access result;
  bool keeps_pins = false;
  bool skips_load_pins = false;  // Which is the next instruction.
  // It was inlined. A word after the codelet's own names the call, and it goes there in place of any slow path.
  bool retries = false;
  bool expects_next = false;  // A branch that is seldom taken.
  Poll poll = Poll::at_target;
  uint8_t target_pin = 0;  // Of a branch. For load_pins, the last that it loads with a target.
  uint16_t detail = 0;     // The generator's own.
};

// The detail of a store to a byte array.
inline constexpr uint8_t fits_boolean = 1;
// The detail of a call is the distance to its callee's frame, or 0.
// The detail of load_pins has a bit for each integer pin, one for each that has 64 bits, and then the number of
// floating pins.
inline constexpr uint16_t loads_a_floating_pin = 1U << 2 * integer_pins;
constexpr uint16_t loads_integer_pin(uint8_t index) { return 1U << index; }
constexpr uint16_t loads_wide_pin(uint8_t index) { return 1U << (integer_pins + index); }

struct TunedVariant {
  bool operator==(const TunedVariant&) const = default;

  TemplateId id;
  uint16_t number = 0;
  Tuning tuning;
};

// Which instruction a codelet does after its own, with no dispatch between them.
enum class Pairing : uint16_t { none, next, target };

struct TunedCodelet {
  bool operator==(const TunedCodelet&) const = default;

  TunedVariant first;
  Pairing pairing = Pairing::none;
  TunedVariant second{};
};

// What generating a Template's first variant has shown of it.
struct Traits {
  // More than any codelet that keeps pins can have.
  static constexpr uint8_t all_temporaries = 8;

  // The integer pins that it leaves alone. The first two temporaries are not pins.
  constexpr uint8_t spared_pins() const { return std::min<uint8_t>(integer_pins, all_temporaries - temporaries); }

  uint8_t temporaries = 0;
  bool checks_first_operand = false;  // For null.
  bool has_other_faults = false;      // Besides those of its operands' forms.
  bool is_shortcut = false;           // It calls only on its slow path.
  bool goes_on = false;               // To the next instruction, by itself.
};

}  // namespace vm

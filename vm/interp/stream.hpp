#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/memory/low_memory.hpp"
#include "bytecode/place.hpp"
#include "interp/reference_maps.hpp"
#include "interp/template.hpp"
#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

class ChosenBytecodes;

// Ties the words of a stream, from `word` up to the next Site, to a bytecode.
struct Site {
  // Only this many of the operand stack's slots, from the bottom, can be left out of their homes by folding.
  static constexpr uint32_t foldable_depth = 32;

  uint32_t word;
  Place place;
  uint32_t unwritten_homes = 0;  // A bit for each such slot whose home does not hold its value here.
};

// How to compute a value that may be out of its home, just before the bytecode at `place`.
struct PendingValue {
  Place place;
  uint8_t depth;  // In the operand stack, from the bottom.
  Form form;
  BasicType type;
  uint32_t slot;
  uint64_t value;  // As in an Operand.
};

// An instruction that can be made to call the FrameObserver first.
struct StepWord {
  uint32_t word;
  uint16_t bci;
  bool is_wired = true;
};

// A method's code as the interpreter runs it: 32-bit words, laid out as each instruction's Template says.
class Stream : public LowAllocated {
 public:
  Stream(Method& method, size_t word_count);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // The one whose words include the address.
  static Stream& holding(LowAddress position);

  Method& method() const { return method_; }
  std::span<uint32_t> words() const { return words_; }
  LowAddress address_of(uint32_t word) const { return low_address(words_.data() + word); }

  // Where a frame at this position, in this state, is.
  const Site& site_at(LowAddress position, FrameState state) const;
  std::optional<LowAddress> label_address(Place place) const;
  // For the top frame of a charged stream: the bytecodes after its current one that have been paid for.
  uint32_t bytecodes_ahead(LowAddress position, FrameState state) const;

  // Both in the order of their words. At a label every value is in its home, and the labels are in Place's order too.
  std::vector<Site> sites;
  std::vector<Site> labels;
  // Of a draft, by site: the next one that has the same bytecode and constant, or 0. They are resolved together.
  std::vector<uint32_t> next_twins;
  // As in its TranslationMode.
  bool is_traced = false;
  bool is_charged = false;
  bool is_in_scope = false;
  bool is_resumable = false;
  // The methods whose work it does without calling them. Once one of those must run its bytecode, the stream is stale.
  std::vector<const Method*> folded_methods;
  bool is_stale = false;
  // At each bytecode where a frame may stand still, if frames may have to leave the stream.
  std::vector<PendingValue> pending_values;
  std::vector<StepWord> steps;  // Only in a run that has a FrameObserver.
  // The word of each. Only in a run that has Tripwires, or in a method that has chosen bytecodes.
  std::vector<uint32_t> charges;
  const ChosenBytecodes* chosen = nullptr;  // As its Translation has them.
  ReferenceMaps reference_maps;

 private:
  Method& method_;
  std::span<uint32_t> words_;
};

// Finds the stream that holds an address, with one load. Streams take whole granules of low memory, and a sparse table
// says whose each granule is.
class StreamIndex {
 public:
  static constexpr size_t granule = 64;

  void add(const Stream& stream, LowAddress start, size_t size);
  Stream& holding(LowAddress position) const { return *from_low<Stream>(owner_of(position)); }

 private:
  LowAddress& owner_of(LowAddress address) const {
    return reinterpret_cast<LowAddress*>(table_.begin())[address % low_memory_size / granule];
  }

  Mapping table_{low_memory_size / granule * sizeof(LowAddress), Usage::sparse};
};

// The locals, the operand stack's homes, and a slot for the result of a call that has none.
inline uint32_t frame_slots_of(const Code& code) { return uint32_t{code.max_locals} + code.max_stack + 1; }

}  // namespace vm

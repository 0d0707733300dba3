#pragma once

#include <array>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <vector>

#include "bytecode/place.hpp"
#include "interp/interpreter.hpp"
#include "interp/profile.hpp"
#include "interp/template_table.hpp"
#include "object/method.hpp"

namespace vm {

inline const Template& template_of(TemplateId id) { return Interpreter::get().templates[id]; }
inline TemplateId template_named(std::string_view name) { return Interpreter::get().templates.named(name); }

inline layout::FrameOffset frame_offset(uint32_t slot) { return slot * sizeof(Slot); }

// Where a value is, or how to compute it. No code has loaded it yet.
struct Operand {
  static Operand in_slot(BasicType type, uint32_t slot) { return {Form::slot, type, 0, slot}; }
  static Operand constant(BasicType type, uint64_t bits) { return {Form::immediate, type, 0, 0, false, false, bits}; }
  static Operand field(BasicType type, uint16_t bci, uint32_t object, uint32_t offset, bool may_be_null = true) {
    return {Form::field, type, bci, object, may_be_null, false, offset};
  }
  static Operand element(BasicType type, uint16_t bci, uint32_t array, uint32_t index) {
    return {Form::element, type, bci, array, true, false, index};
  }

  bool reads_heap() const { return form == Form::field || form == Form::element; }
  bool reads(uint32_t other) const {
    return (form != Form::immediate && form != Form::none && slot == other) ||
           (form == Form::element && value == other);
  }

  Form form = Form::none;  // Never tos: that is chosen when the stream is encoded.
  BasicType type = BasicType::void_;
  uint16_t bci = 0;        // Of the read, if it is from the heap.
  uint32_t slot : 30 = 0;  // The value's, or its object's or array's.
  bool may_fault : 1 = false;
  bool is_last_use : 1 = false;  // Of a home that nothing reads again, so that it need not be written.
  uint64_t value = 0;            // The constant, the field's offset, the second slot, or the increment.
};

// An instruction of the stream, before it is encoded.
struct Operation {
  TemplateId id;
  Place place;
  std::optional<Bytecode> resolver;  // Whose codelet stands in until the reference is resolved.
  bool is_step = false;              // Starts a traced bytecode.
  bool has_label = false;            // Starts a run in the middle of a block.
  uint32_t unwritten_homes = 0;
  FixedWords words;
  std::array<Operand, max_operands> operands{};
  Operand result;
  std::optional<Place> target;
  std::optional<uint32_t> switch_table;  // Its cases; `target` is the default.
};

// Whether the Template takes its operands in the forms that the operation has them in.
inline bool has_variant_for(TemplateId id, const Operation& operation) {
  const Forms& forms = template_of(id).forms;
  for (size_t i = 0; i < forms.operand_count; i++) {
    if (!forms.operands[i].has(operation.operands[i].form)) return false;
  }
  return true;
}

// The Template that copies a value of this type to a slot. Those of the stores have a variant for every source.
inline TemplateId move_template(BasicType type) {
  switch (type) {
    case BasicType::long_: return Bytecode::lstore;
    case BasicType::float_: return Bytecode::fstore;
    case BasicType::double_: return Bytecode::dstore;
    default: return Bytecode::istore;
  }
}

using Operations = std::pmr::vector<Operation>;

struct SwitchTable {
  std::vector<Place> targets;
  std::vector<int32_t> keys;  // Of a lookup_switch.
};

struct Block {
  uint32_t entry_depth = 0;
  Operations operations;
  std::optional<Place> next;  // Where control goes after the last operation, if anywhere.
};

struct TranslationMode {
  bool folds = true;
  bool is_traced = false;            // Each bytecode calls the runtime. It needs is_resumable.
  bool is_charged = false;           // Each straight run charges the thread's clock.
  bool is_in_scope = false;          // Of the trace.
  int32_t threshold = 0;             // Runs of a block with something unresolved before a new translation. 0 for never.
  bool counts_heat = false;          // The threshold is for the first block and the loops instead.
  const Profile* profile = nullptr;  // To count in.
  bool is_resumable = false;         // Every bytecode has a label.
  bool resolves_ahead = true;        // What can be resolved without running Java code is.
  bool is_cold = false;              // The method has not run yet.
};

// A translated method, before it is encoded as a stream.
struct Program {
  Program(Method& translated, TranslationMode chosen) : method(translated), mode(chosen) {}

  Method& method;
  TranslationMode mode;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> arena =
      std::make_unique<std::pmr::monotonic_buffer_resource>(16 * kilobyte);
  Operations prologue{arena.get()};
  std::pmr::map<Place, Block> blocks{arena.get()};  // In the stream's order.
  std::vector<SwitchTable> switch_tables;
};

}  // namespace vm

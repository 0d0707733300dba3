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
#include "interp/tuning.hpp"
#include "object/method.hpp"

namespace vm {

inline const Template& template_of(TemplateId id) { return Interpreter::get().templates[id]; }
inline const Traits& traits_of(TemplateId id) { return Interpreter::get().codelets.traits(id); }
inline TemplateId template_named(std::string_view name) { return Interpreter::get().templates.named(name); }

inline layout::FrameOffset frame_offset(uint32_t slot) { return slot * sizeof(Slot); }

// Whether the value compares so with zero.
inline bool holds(Condition condition, int32_t value) {
  const std::array outcomes = {value == 0, value != 0, value<0, value >= 0, value> 0, value <= 0};
  return outcomes.at(static_cast<size_t>(condition));
}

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
  bool has_slot() const { return form != Form::immediate && form != Form::none && form != Form::returned; }
  // Then `value` is that slot.
  bool has_second_slot() const { return form == Form::element || form == Form::raised || form == Form::lowered; }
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

// Inlining cuts the block at a Place into parts. Only part 0 starts with every value in its home, and can have a label.
struct BlockId {
  // The copy of the blocks that make an inlined call after all, which puts them last.
  static constexpr uint16_t aside = UINT16_MAX;

  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr BlockId(Place start, uint16_t number = 0) : place(start), part(number) {}
  auto operator<=>(const BlockId&) const = default;

  bool is_aside() const { return part != 0 && place.copy == aside; }

  Place place;
  uint16_t part;
};

// What tuning has decided for an operation.
struct Plan {
  Tuning& tuning() { return codelet.first.tuning; }

  TunedCodelet codelet;
  bool is_dispatched = false;             // Or else it runs only as the second of a pair, if at all.
  std::optional<uint8_t> cached_operand;  // Every block that leads here leaves it in the top-of-stack register.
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
  std::optional<BlockId> target;
  std::optional<BlockId> retry;          // Where it goes if it was inlined, and cannot go on.
  std::optional<uint32_t> switch_table;  // Its cases; `target` is the default.
  Plan* plan = nullptr;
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

// The value is in the stream, so any plain Template that loads a constant of the type serves.
inline Bytecode constant_template(BasicType type) {
  switch (type) {
    case BasicType::long_: return Bytecode::lconst_0;
    case BasicType::float_: return Bytecode::fconst_0;
    case BasicType::double_: return Bytecode::dconst_0;
    default: return Bytecode::sipush;
  }
}

// For a bytecode that returns a value, in a method that declares this type for it.
inline TemplateId return_template(Bytecode code, BasicType type) {
  return size_of(type) < 4 ? TemplateId(Typed::return_narrow, type) : code;
}

inline bool is_move(const Operation& operation) { return operation.id == move_template(operation.result.type); }

// Whether the operand is the producer's result, which has no other use.
inline bool feeds(const Operation& producer, const Operand& operand) {
  return operand.is_last_use && producer.result.form == Form::slot && producer.result.slot == operand.slot &&
         producer.result.type == operand.type && !producer.resolver;
}

// The bit of Site::unwritten_homes for a slot. One of an inlined method may have none.
inline uint32_t home_bit(uint32_t slot, uint32_t first_home) {
  return slot - first_home < Site::foldable_depth ? 1U << (slot - first_home) : 0;
}

inline bool is_countdown(const Operation& operation) {
  return operation.id == Quick::count_block || operation.id == Quick::count_heat;
}

// Whether it has a layout::Increment.
inline bool is_increment(const Operation& operation) {
  return operation.id == Bytecode::iinc || operation.id == Quick::load_then_increment;
}

using Operations = std::pmr::vector<Operation>;

struct SwitchTable {
  std::vector<BlockId> targets;
  std::vector<int32_t> keys;  // Of a lookup_switch.
};

struct Block {
  uint32_t entry_depth = 0;
  Operations operations;
  std::optional<BlockId> next;  // Where control goes after the last operation, if anywhere.

  // The others serve a tuned stream.
  uint32_t runs = 0;         // In the profile.
  uint32_t number = 0;       // In the stream's order.
  uint16_t pinned_loop = 0;  // The blocks that share pins have one number, which is not 0.
  bool is_handler = false;
  bool is_entry = false;  // A frame may come here from another stream.
  bool has_label = true;
};

struct TranslationMode {
  bool folds = true;
  bool is_traced = false;            // Each bytecode calls the runtime. It needs is_resumable.
  bool is_observed = false;          // Each bytecode can be made to. It needs is_resumable too.
  bool is_charged = false;           // Each straight run charges the thread's clock.
  bool is_in_scope = false;          // Of the trace.
  int32_t threshold = 0;             // Runs of a block with something unresolved before a new translation. 0 for never.
  int32_t heat_threshold = 0;        // The same for the first block and the loops, which then count as hot.
  const Profile* profile = nullptr;  // To count in.
  bool is_resumable = false;         // Every bytecode has a label.
  bool resolves_ahead = true;        // What can be resolved without running Java code is.
  bool is_cold = false;              // The method has not run yet.
  bool is_tuned = false;             // By the method's profile. The threshold is for the blocks that had not run, too.
  uint8_t inlining_depth = 0;
};

// A translated method, before it is encoded as a stream.
struct Program {
  Program(Method& translated, TranslationMode chosen) : method(translated), mode(chosen) {}

  Method& method;
  TranslationMode mode;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> arena =
      std::make_unique<std::pmr::monotonic_buffer_resource>(16 * kilobyte);
  Operations prologue{arena.get()};
  std::pmr::map<BlockId, Block> blocks{arena.get()};  // In the stream's order.
  std::vector<SwitchTable> switch_tables;
  std::vector<std::vector<BlockId>> pinned_targets;  // Of each loop with pins.
  std::vector<const Method*> folded_methods;         // These two are as in a Stream.
  std::vector<PendingValue> pending_values;
  bool keeps_receiver = false;  // Slot 0 always holds `this`.
};

// Where the operation may go besides the next one, without its retry.
template <typename Visit>
void for_each_target(const Program& program, const Operation& operation, Visit visit) {
  if (operation.target) visit(*operation.target);
  if (!operation.switch_table) return;
  for (const BlockId target : program.switch_tables[*operation.switch_table].targets) visit(target);
}

// A block may come more than once.
template <typename Visit>
void for_each_successor(const Program& program, const Block& block, Visit visit) {
  for (const Operation& operation : block.operations) {
    if (operation.retry) visit(*operation.retry);
    for_each_target(program, operation, visit);
  }
  if (block.next) visit(*block.next);
}

}  // namespace vm

#include "interp/translator/translator.hpp"

#include "interp/access_watch.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/frame_observer.hpp"
#include "interp/translation.hpp"
#include "interp/translator/block_translator.hpp"
#include "interp/translator/tuning_passes.hpp"

namespace vm {

using enum Bytecode;

Program translate(Method& method, TranslationMode mode) {
  Program program(method, mode);
  BlockTranslator(program).run();
  if (mode.folds) improve_by_peephole(program);
  if (mode.is_tuned && mode.inlining_depth == 0) tune(program);
  return program;
}

BlockTranslator::BlockTranslator(Program& program)
    : program_(program),
      method_(program.method),
      code_(method_.code()),
      folds_(program.mode.folds),
      has_access_sites_(AccessWatch::exists() && AccessWatch::may_have_sites(method_)),
      chosen_(program.mode.is_in_scope ? Translation::of(method_).chosen_bytecodes() : nullptr),
      graph_(code_),
      subroutine_flow_(graph_.has_subroutines() ? &Translation::of(method_).type_flow() : nullptr),
      stack_(code_.max_locals, folds_) {
  // The collector needs the type flow, and cannot refuse a method whose flow costs too much. The translator can.
  if (graph_.is_intricate()) Translation::of(method_).type_flow();
  program.keeps_receiver = !method_.flags().is_static() && !graph_.stores_to_first_local();
}

void BlockTranslator::run() {
  operations_.reserve(code_.bytes.size() / 2 + 2);
  translate_prologue();
  reach({}, 0);
  while (!untranslated_.empty()) {
    const Place start = untranslated_.back();
    untranslated_.pop_back();
    translate_block(start);
  }
  if (program_.mode.is_tuned && uses(Technique::inlining) && !graph_.has_subroutines()) inline_calls(program_);
}

Place BlockTranslator::reach(Place place, uint32_t depth) {
  if (program_.blocks.try_emplace(place, Block{depth, Operations(program_.arena.get()), {}}).second)
    untranslated_.push_back(place);
  return place;
}

Place BlockTranslator::reach(uint32_t bci) {
  const Place place = subroutine_flow_ != nullptr ? subroutine_flow_->subroutines().place_of(place_.copy, bci)
                                                  : Place{0, static_cast<uint16_t>(bci)};
  return reach(place, stack_.depth());
}

void BlockTranslator::translate_prologue() {
  stack_.start_block(program_.prologue, 0);
  if (frame_slots_of(code_) * sizeof(Slot) > Thread::unchecked_frame_size)
    stack_.apply(Quick::check_frame, {}, BasicType::void_);
  if (const Profile* profile = program_.mode.profile; profile != nullptr && !program_.mode.is_resumable)
    stack_.apply(Quick::profile_call, {}, BasicType::void_).words =
        layout::ProfileCountdown{low_address(&profile->counts().calls_left)};
  note_frame();
  if (method_.flags().is_synchronized()) lock_method();
  if (BytecodeTracer::opens_gate(method_)) stack_.apply(Quick::enter_gate, {}, BasicType::void_);
}

void BlockTranslator::lock_method() {
  if (method_.flags().is_static()) {
    stack_.apply(Quick::lock_class, {}, BasicType::void_).words = layout::ClassLock{method_.holder()->mirror_cell};
  } else {
    stack_.apply(Quick::lock_receiver, {}, BasicType::void_).operands[0] = Operand::in_slot(BasicType::reference, 0);
  }
}

void BlockTranslator::translate_block(Place start) {
  block_ = &program_.blocks.at(start);
  Operations& operations = operations_;
  operations.clear();
  place_ = start;
  has_unresolved_ = false;
  stack_.start_block(operations, 1);  // A handler starts with the exception alone.
  graph_.for_each_handler_at(start.bci, [&](ExceptionHandler handler) {
    const Place place = reach(handler.handler);
    if (program_.mode.is_tuned) program_.blocks.at(place).is_handler = program_.blocks.at(place).is_entry = true;
  });
  stack_.start_block(operations, block_->entry_depth);
  if (program_.mode.is_charged) begin_run(start);

  for (Instruction instruction = code_.at(start.bci);; instruction = code_.at(instruction.next_bci())) {
    place_.bci = static_cast<uint16_t>(instruction.bci());
    stack_.start_bytecode(place_);
    const size_t first = operations.size();
    if (program_.mode.is_in_scope) add_probes(instruction);
    translate_bytecode(instruction);
    if (program_.mode.is_in_scope) count_allocation_of(instruction);
    if (program_.mode.is_traced || program_.mode.is_observed) operations[first].is_step = true;
    run_length_++;
    if (instruction.info().ends_block()) break;
    if (!graph_.starts_block(instruction.next_bci()) && !program_.mode.is_resumable) {
      if (program_.mode.is_charged) split_run_if_due(instruction.next_bci());
      continue;
    }
    stack_.settle_all_but(0);
    block_->next = reach(instruction.next_bci());
    break;
  }

  if (program_.mode.is_charged) end_run();
  block_->operations.reserve(operations.size() + 1);
  if (program_.mode.is_tuned) note_profile(start);
  add_counter(start);
  block_->operations.insert(block_->operations.end(), operations.begin(), operations.end());
}

// An inlined method may have no profile yet. Each of its blocks then counts as run, unless it throws or is unresolved.
void BlockTranslator::note_profile(Place start) {
  const Profile* profile = find_profile(method_);
  const auto full_count = static_cast<uint32_t>(options().hot_after);
  if (profile != nullptr && (program_.mode.inlining_depth == 0 || profile->runs_of(0) >= full_count / 2)) {
    block_->runs = static_cast<uint32_t>(profile->runs_of(start.bci));
  } else {
    block_->runs = has_unresolved_ || code_.at(place_.bci).code() == athrow ? 0 : full_count;
  }
  block_->is_entry |= start.bci == 0 || graph_.is_loop_header(start.bci);
  has_unresolved_ |= block_->runs == 0;
}

// Starts the block with a countdown to the next translation, or else with a counter of the profile.
void BlockTranslator::add_counter(Place start) {
  const TranslationMode& mode = program_.mode;
  const auto add = [&](Quick id, FixedWords words) {
    Operation& counter = block_->operations.emplace_back();
    counter.id = id;
    counter.words = words;
  };
  const bool is_loop = graph_.is_loop_header(start.bci);
  const bool may_be_hot = mode.is_resumable ? is_loop : has_unresolved_;
  if (may_be_hot && mode.threshold != 0) return add(Quick::count_block, layout::BlockCountdown{mode.threshold});
  if (mode.heat_threshold != 0 && (is_loop || start.bci == 0))
    return add(Quick::count_heat, layout::BlockCountdown{mode.heat_threshold});
  const uint32_t* counter = mode.profile != nullptr ? mode.profile->counter_of(start.bci) : nullptr;
  if (counter == nullptr) return;
  if (is_loop)
    return add(Quick::profile_loop,
               layout::LoopProfile{{low_address(&mode.profile->counts().rounds_left)}, low_address(counter)});
  add(Quick::profile_block, layout::BlockProfile{low_address(counter)});
}

// A stream that resolves nothing ahead folds no call, so only a FrameObserver can make a frame leave it.
void BlockTranslator::note_pending_values() {
  if (program_.mode.resolves_ahead || FrameObserver::exists()) stack_.list_pending(program_.pending_values);
}

// Folding rules look for the ordinary Templates, whose words can name any local too.
TemplateId BlockTranslator::own_template(Instruction instruction) const {
  return folds_ ? instruction.code() : TemplateTable::id_of(instruction);
}

void BlockTranslator::translate_bytecode(Instruction instruction) {
  using Kind = BytecodeKind;
  const Bytecode code = instruction.code();
  const BytecodeInfo& row = instruction.info();
  bool is_folded = false;
  switch (row.kind) {
    case Kind::constant: return stack_.push(Operand::constant(row.type, instruction.constant_bits()), code);
    case Kind::pool_constant: return translate_pool_constant(instruction);
    case Kind::load: return stack_.push(Operand::in_slot(row.type, instruction.local()), own_template(instruction));
    case Kind::store: return stack_.store_local(row.type, instruction.local(), own_template(instruction));
    case Kind::increment:
      return stack_.increment_local(instruction.local(), instruction.increment(), own_template(instruction));
    case Kind::shuffle: return stack_.shuffle(code);
    case Kind::branch: return translate_branch(instruction);
    case Kind::jump:
    case Kind::subroutine_call:
    case Kind::subroutine_return: return translate_jump(instruction);
    case Kind::switch_: return translate_switch(instruction);
    case Kind::return_: return translate_return(code);
    case Kind::field_load:
    case Kind::field_store:
    case Kind::invoke:
    case Kind::new_object:
    case Kind::new_array:
    case Kind::type_test: return translate_reference(instruction);
    case Kind::monitor:
      if (code == monitorenter) prepare_to_end_run(1);
      note_pending_values();
      break;
    case Kind::nop: is_folded = folds_; break;
    case Kind::arithmetic: is_folded = fold_arithmetic(code); break;
    case Kind::array_length: is_folded = fold_array_length(); break;
    case Kind::array_load: is_folded = fold_array_load(row.type); break;
    default: break;
  }
  if (!is_folded) translate_by_effect(instruction);
}

void BlockTranslator::translate_by_effect(Instruction instruction) {
  const StackEffect effect(instruction, method_.pool());
  stack_.apply(instruction.code(), effect.operands(), effect.result(), instruction.info().is_commutative());
}

// A number needs no resolving.
void BlockTranslator::translate_pool_constant(Instruction instruction) {
  const ConstantPool& pool = method_.pool();
  const uint16_t index = instruction.pool_index();
  if (!pool.is_number(index)) return translate_reference(instruction);
  push_number(StackEffect(instruction, pool).result(), pool.bits(index));
}

void BlockTranslator::push_number(BasicType type, Slot bits) {
  stack_.push(Operand::constant(type, bits), constant_template(type));
}

bool BlockTranslator::fold_arithmetic(Bytecode code) {
  return (code == iadd || code == isub) && stack_.fold_sum(code == isub);
}

bool BlockTranslator::fold_array_length() {
  if (!uses(Technique::field_operands) || !stack_.can_fold_read(1)) return false;
  stack_.replace(1, Operand::field(BasicType::int_, place_.bci, stack_.peek(1).slot, Object::length_offset));
  return true;
}

// An operand is read at the width of its stack type, so a narrow element cannot be one.
bool BlockTranslator::fold_array_load(BasicType type) {
  if (size_of(type) < 4 || !uses(Technique::element_operands) || !stack_.can_fold_read(2)) return false;
  stack_.replace(2, Operand::element(type, place_.bci, stack_.peek(2).slot, stack_.peek(1).slot));
  return true;
}

void BlockTranslator::translate_return(Bytecode code) {
  if (BytecodeTracer::opens_gate(method_)) stack_.apply(Quick::leave_gate, {}, BasicType::void_);
  if (method_.flags().is_synchronized()) {
    stack_.apply(Quick::unlock_method, {}, BasicType::void_);
  } else if (graph_.has_monitors()) {
    stack_.apply(Quick::check_unlocked, {}, BasicType::void_);
  }
  if (method_.is_object_constructor()) stack_.apply(Quick::register_finalizer, {}, BasicType::void_);
  if (code == return_) {
    stack_.apply(code, {}, BasicType::void_);
    return;
  }
  const BasicType type = method_.signature().result_type();
  stack_.apply(return_template(code, type), {type}, BasicType::void_);
}

}  // namespace vm

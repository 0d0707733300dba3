#include "interp/translator/translator.hpp"

#include <algorithm>

#include "interp/bytecode_tracer.hpp"
#include "interp/translation.hpp"
#include "interp/translator/block_translator.hpp"

namespace vm {
namespace {

using enum Bytecode;

bool commutes(Bytecode code) {
  return (code >= iadd && code <= dadd) || (code >= imul && code <= dmul) || (code >= iand && code <= lxor);
}

}  // namespace

Program translate(Method& method, TranslationMode mode) {
  Program program(method, mode);
  BlockTranslator(program).run();
  if (mode.folds) improve_by_peephole(program);
  return program;
}

BlockTranslator::BlockTranslator(Program& program)
    : program_(program),
      method_(program.method),
      code_(method_.code()),
      folds_(program.mode.folds),
      outline_(code_),
      subroutine_flow_(outline_.has_subroutines ? &Translation::of(method_).type_flow() : nullptr),
      stack_(code_.max_locals, folds_) {
  // A collection needs the flow, and could neither wait long for it nor refuse the method.
  if (outline_.is_intricate) Translation::of(method_).type_flow();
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
  if (BytecodeTracer::opens_gate(method_)) stack_.apply(Quick::enter_gate, {}, BasicType::void_);
  if (!method_.flags().is_synchronized()) return;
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
  stack_.start_block(operations, 1);
  outline_.handlers.for_each_at(start.bci, [&](ExceptionHandler handler) { reach(handler.handler); });
  stack_.start_block(operations, block_->entry_depth);

  for (Instruction instruction = code_.at(start.bci);; instruction = code_.at(instruction.next_bci())) {
    place_.bci = static_cast<uint16_t>(instruction.bci());
    stack_.start_bytecode(place_);
    const size_t first = operations.size();
    translate_bytecode(instruction);
    if (program_.mode.is_traced) operations[first].is_step = true;
    if (info(instruction.code()).flow != Flow::next) break;
    if (!outline_.starts_block(instruction.next_bci()) && !program_.mode.is_resumable) continue;
    stack_.settle_all_but(0);
    block_->next = reach(instruction.next_bci());
    break;
  }

  add_counter(start);
  block_->operations.insert(block_->operations.end(), operations.begin(), operations.end());
}

void BlockTranslator::add_counter(Place start) {
  const TranslationMode& mode = program_.mode;
  const auto add = [&](Quick id, FixedWords words) {
    block_->operations.reserve(operations_.size() + 1);
    Operation& counter = block_->operations.emplace_back();
    counter.id = id;
    counter.words = words;
  };
  const bool is_loop = outline_.starts_loop(start.bci);
  const bool may_be_hot = mode.is_resumable ? is_loop : mode.counts_heat ? is_loop || start.bci == 0 : has_unresolved_;
  if (may_be_hot && mode.threshold != 0) return add(Quick::count_block, layout::BlockCountdown{mode.threshold});
  const uint32_t* counter = mode.profile != nullptr ? mode.profile->counter_of(start.bci) : nullptr;
  if (counter == nullptr) return;
  if (is_loop)
    return add(Quick::profile_loop,
               layout::LoopProfile{{low_address(&mode.profile->counts().rounds_left)}, low_address(counter)});
  add(Quick::profile_block, layout::BlockProfile{low_address(counter)});
}

// Folding rules look for the ordinary Templates, whose words can name any local too.
TemplateId BlockTranslator::own_template(Instruction instruction) const {
  return folds_ ? instruction.code() : TemplateTable::id_of(instruction);
}

void BlockTranslator::translate_bytecode(Instruction instruction) {
  const Bytecode code = instruction.code();
  const BytecodeInfo& effect = info(code);
  switch (effect.flow) {
    case Flow::next: break;
    case Flow::branch: return translate_branch(instruction);
    case Flow::switch_: return translate_switch(instruction);
    case Flow::exit: return translate_return(code);
    default: return translate_jump(instruction);
  }
  if (code == nop && folds_) return;
  if (code >= aconst_null && code <= ldc2_w) return translate_constant(instruction);
  if (is_load(code)) {
    return stack_.push(Operand::in_slot(basic_type_of(effect.pushes()[0]), instruction.local()),
                       own_template(instruction));
  }
  if (is_store(code))
    return stack_.store_local(basic_type_of(effect.effect[0]), instruction.local(), own_template(instruction));
  if (code == iinc)
    return stack_.increment_local(instruction.local(), instruction.increment(), own_template(instruction));
  if (effect.is_shuffle()) return stack_.shuffle(code);
  if (effect.format != OperandFormat::none) return translate_reference(instruction);
  if ((code == iadd || code == isub) && stack_.fold_sum(code == isub)) return;
  if (!fold_array_read(instruction)) translate_by_effect(instruction);
}

void BlockTranslator::translate_by_effect(Instruction instruction) {
  const BytecodeInfo& effect = info(instruction.code());
  const std::string_view pops = effect.pops();
  const std::string_view pushes = effect.pushes();
  std::array<BasicType, 3> types{};
  std::transform(pops.begin(), pops.end(), types.begin(), basic_type_of);
  stack_.apply(instruction.code(), std::span(types).first(pops.size()),
               pushes.empty() ? BasicType::void_ : basic_type_of(pushes[0]), commutes(instruction.code()));
}

void BlockTranslator::translate_constant(Instruction instruction) {
  if (instruction.code() <= sipush) {
    const BasicType type = basic_type_of(info(instruction.code()).pushes()[0]);
    return stack_.push(Operand::constant(type, value_of_constant(instruction)), instruction.code());
  }
  const ConstantPool& pool = method_.pool();
  const uint16_t index = instruction.pool_index();
  if (pool.tag(index) < Tag::integer || pool.tag(index) > Tag::double_) return translate_reference(instruction);
  push_number(constant_type(pool, index), pool.bits(index));
}

void BlockTranslator::push_number(BasicType type, Slot bits) {
  const Bytecode plain = type == BasicType::int_     ? sipush
                         : type == BasicType::long_  ? lconst_0
                         : type == BasicType::float_ ? fconst_0
                                                     : dconst_0;
  stack_.push(Operand::constant(type, bits), plain);
}

bool BlockTranslator::fold_array_read(Instruction instruction) {
  const Bytecode code = instruction.code();
  if (code == arraylength && uses(Technique::field_operands) && stack_.can_fold_read(1)) {
    stack_.replace(1,
                   {Form::field, BasicType::int_, place_.bci, stack_.peek(1).slot, true, false, Object::length_offset});
    return true;
  }
  if (code < iaload || code > aaload || !uses(Technique::element_operands) || !stack_.can_fold_read(2)) return false;
  const BasicType type = basic_type_of(info(code).pushes()[0]);
  stack_.replace(2, {Form::element, type, place_.bci, stack_.peek(2).slot, true, false, stack_.peek(1).slot});
  return true;
}

void BlockTranslator::translate_return(Bytecode code) {
  if (code == athrow) {
    stack_.apply(code, {BasicType::reference}, BasicType::void_);
    return;
  }
  if (method_.flags().is_synchronized()) {
    stack_.apply(Quick::unlock_method, {}, BasicType::void_);
  } else if (outline_.has_monitors) {
    stack_.apply(Quick::check_unlocked, {}, BasicType::void_);
  }
  if (method_.is_object_constructor()) stack_.apply(Quick::register_finalizer, {}, BasicType::void_);
  if (BytecodeTracer::opens_gate(method_)) stack_.apply(Quick::leave_gate, {}, BasicType::void_);
  if (code == return_) {
    stack_.apply(code, {}, BasicType::void_);
    return;
  }
  const BasicType type = method_.signature().result_type();
  stack_.apply(size_of(type) < 4 ? TemplateId(Typed::return_narrow, type) : code, {type}, BasicType::void_);
}

}  // namespace vm

// Sorts the instructions, and parses those of constants, locals, the stack, arithmetic and locks.
#include "interp/code_outline.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {

void Parser::parse_instruction(Instruction instruction) {
  using enum Bytecode;
  const Bytecode code = instruction.code();
  const BytecodeInfo& effect = info(code);
  switch (effect.flow) {
    case Flow::branch: return parse_branch(instruction);
    case Flow::jump: return jump(instruction.branch_target());
    case Flow::switch_: return parse_switch(instruction);
    case Flow::exit:
      if (code == athrow) return throw_exception(non_null(peek(1)));
      return leave_method(code == return_ ? nullptr : peek(slots_of(basic_type_of(effect.effect[0]))));
    default: break;
  }
  if (code == nop) return;
  if (code <= ldc2_w) return parse_constant(instruction);
  if (is_load(code)) return push(path_.slots[instruction.local()]);
  if (is_store(code)) {
    const uint32_t slots = slots_of(basic_type_of(effect.effect[0]));
    std::copy(path_.slots.end() - slots, path_.slots.end(), path_.slots.begin() + instruction.local());
    return drop(slots);
  }
  if (code <= sastore) return parse_array_access(code);
  if (effect.is_shuffle()) return parse_shuffle(effect);
  if (code == iinc) {
    Node*& local = path_.slots[instruction.local()];
    local = values_.binary(Op::add, local, values_.integer(instruction.increment()));
    return;
  }
  if (code <= i2s) return parse_arithmetic(code);
  if (code <= dcmpg) return parse_comparison(instruction);
  if (code <= putfield) return parse_field_access(instruction);
  if (is_invoke(code)) return parse_call(instruction);
  if (code == new_) return parse_new(instruction);
  if (code == checkcast || code == instanceof) return parse_type_test(instruction);
  if (code == arraylength) {
    Node* array = as_array(non_null(peek(1)), BasicType::void_);
    drop(1);
    return push(length_of(array));
  }
  if (code == monitorenter) {
    Node* object = non_null(peek(1));
    drop(1);
    return lock(object, 0, Resumption::after_lock);
  }
  if (code != monitorexit) return parse_new_array(instruction);
  if (path_.lock_count == (scope_->method.flags().is_synchronized() ? 1 : 0)) return trap(TrapReason::locks);
  unlock(peek(1), state_before());
  drop(1);
}

void Parser::parse_constant(Instruction instruction) {
  const Bytecode code = instruction.code();
  if (code == Bytecode::aconst_null) return push(values_.null());
  if (code <= Bytecode::sipush) {
    return push(
        values_.constant(basic_type_of(info(code).pushes()[0]), static_cast<int64_t>(value_of_constant(instruction))));
  }
  Klass* holder = scope_->method.holder();
  const uint16_t index = instruction.pool_index();
  const std::optional<Constant> constant = try_resolve_constant(holder, index);
  if (!constant) return trap(TrapReason::unresolved);
  const BasicType type = constant_type(scope_->method.pool(), index);
  if (type != BasicType::reference) return push(values_.constant(type, static_cast<int64_t>(constant->bits)));
  push(constant->root != nullptr ? values_.constant(assumptions_.constant_in(constant->root, holder)) : values_.null());
}

void Parser::parse_shuffle(const BytecodeInfo& effect) {
  const std::vector<Node*> popped(path_.slots.end() - static_cast<ptrdiff_t>(effect.pops().size()), path_.slots.end());
  drop(popped.size());
  for (const char letter : effect.pushes()) path_.slots.push_back(popped[letter - 'a']);
}

// The opcodes of an operation are together, one for each type.
void Parser::parse_arithmetic(Bytecode code) {
  using enum Bytecode;
  const std::string_view pops = info(code).pops();
  const BasicType kind = basic_type_of(info(code).pushes()[0]);
  const auto distance_from = [&](Bytecode first) { return static_cast<size_t>(code) - static_cast<size_t>(first); };
  if (code >= i2l) {
    constexpr BasicType narrow[] = {BasicType::byte, BasicType::char_, BasicType::short_};
    return push(values_.convert(code >= i2b ? narrow[distance_from(i2b)] : kind, this->pop(basic_type_of(pops[0]))));
  }
  if (pops.size() == 1) return push(values_.value(Op::negate, kind, {this->pop(kind)}));
  constexpr Op of_any_type[] = {Op::add, Op::sub, Op::mul, Op::div, Op::rem};
  constexpr Op of_integers[] = {Op::shl, Op::shr, Op::ushr, Op::and_, Op::or_, Op::xor_};
  const Op op = code >= ishl ? of_integers[distance_from(ishl) / 2] : of_any_type[distance_from(iadd) / 4];
  const uint32_t right_slots = slots_of(basic_type_of(pops[1]));
  Node* left = peek(right_slots + slots_of(kind));
  Node* right = peek(right_slots);
  Node* result = nullptr;
  if (op != Op::div && op != Op::rem) {
    result = values_.binary(op, left, right);
  } else if (!is_floating(kind)) {
    require({Condition::not_equal}, right, values_.constant(kind, 0), Fault::divide_by_zero);
    result = values_.division(op, path_.control, left, right);
  } else if (op == Op::div) {
    result = values_.division(op, path_.control, left, right);
  } else {
    const RuntimeCall& remainder = kind == BasicType::float_ ? runtime::float_remainder : runtime::double_remainder;
    result = call_runtime(remainder, std::array{left, right}, state_before(), Type::any(kind));
  }
  drop(right_slots + slots_of(kind));
  push(result);
}

// With a branch on its result, it is one test.
void Parser::parse_comparison(Instruction instruction) {
  const Bytecode code = instruction.code();
  const uint32_t slots = slots_of(basic_type_of(info(code).effect[0]));
  Node* left = peek(2 * slots);
  Node* right = peek(slots);
  const int if_nan = code == Bytecode::fcmpg || code == Bytecode::dcmpg ? 1 : -1;
  if (instruction.next_bci() != scope_->flow.blocks[scope_->block].end) {
    const Instruction next = scope_->method.code().at(instruction.next_bci());
    if (next.code() >= Bytecode::ifeq && next.code() <= Bytecode::ifle)
      return parse_branch(next, left, right, size_t{2} * slots, if_nan);
  }
  drop(size_t{2} * slots);
  push(values_.compare(left, right, if_nan));
}

void Parser::lock(Node* object, uint32_t flags, Resumption resumption) {
  append<LockNode>(Op::lock, {capture(resumption), object})->entry_flags = flags;
  path_.lock_count++;
}

// Only the latest lock is released here, and the interpreter sees to any other. A null object is the method's own.
void Parser::unlock(Node* object, StateNode* state) {
  Node* mismatch = object != nullptr ? append(Op::lock_mismatch, {object}, Type::any(BasicType::int_))
                                     : append(Op::lock_mismatch, {}, Type::any(BasicType::int_));
  path_.control =
      graph_.make_check(path_.position(), {Condition::equal}, mismatch, values_.integer(0), state, TrapReason::locks);
  append(Op::unlock, {});
  path_.lock_count--;
}

}  // namespace vm::opto

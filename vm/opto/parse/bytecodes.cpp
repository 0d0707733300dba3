// Dispatches on the kind of instruction, and parses constants, locals, the operand stack and arithmetic.
#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/fatal.hpp"
#include "bytecode/operators.hpp"
#include "bytecode/stack_effect.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {

Op Parser::op_of(Arithmetic operation) {
  switch (operation) {
    case Arithmetic::add: return Op::add;
    case Arithmetic::sub: return Op::sub;
    case Arithmetic::mul: return Op::mul;
    case Arithmetic::div: return Op::div;
    case Arithmetic::rem: return Op::rem;
    case Arithmetic::and_: return Op::and_;
    case Arithmetic::or_: return Op::or_;
    case Arithmetic::xor_: return Op::xor_;
    case Arithmetic::shl: return Op::shl;
    case Arithmetic::shr: return Op::shr;
    case Arithmetic::ushr: return Op::ushr;
    case Arithmetic::min: return Op::min;
    case Arithmetic::max: break;
  }
  return Op::max;
}

void Parser::parse_instruction(Instruction instruction) {
  using Kind = BytecodeKind;
  const BytecodeInfo& row = instruction.info();
  switch (row.kind) {
    case Kind::nop: return;
    case Kind::constant:
      if (row.type == BasicType::reference) return push(values_.null());
      return push(values_.constant(row.type, static_cast<int64_t>(instruction.constant_bits())));
    case Kind::pool_constant: return parse_pool_constant(instruction);
    case Kind::load: return push(path_.slots[instruction.local()]);
    case Kind::store:
      std::copy(path_.slots.end() - row.popped_slots, path_.slots.end(), path_.slots.begin() + instruction.local());
      return drop(row.popped_slots);
    case Kind::increment: {
      Node*& local = path_.slots[instruction.local()];
      local = values_.binary(Op::add, local, values_.integer(instruction.increment()));
      return;
    }
    case Kind::array_load: return parse_array_load(row.type);
    case Kind::array_store: return parse_array_store(row.type);
    case Kind::array_length: return parse_array_length();
    case Kind::shuffle: return parse_shuffle(row);
    case Kind::arithmetic: return parse_arithmetic(row);
    case Kind::negation: return push(values_.value(Op::negate, row.type, {pop(row.type)}));
    case Kind::conversion: return push(values_.convert(row.type, pop(basic_type_of(row.pops()[0]))));
    case Kind::comparison: return parse_comparison(instruction);
    case Kind::branch: return parse_branch(instruction);
    case Kind::jump: return jump(instruction.branch_target());
    case Kind::switch_: return parse_switch(instruction);
    case Kind::return_: return leave_method(row.returns_value() ? peek(row.popped_slots) : nullptr);
    case Kind::throw_: return throw_exception(non_null(peek(1)));
    case Kind::field_load:
    case Kind::field_store: return parse_field_access(instruction);
    case Kind::invoke: return parse_call(instruction);
    case Kind::new_object: return parse_new(instruction);
    case Kind::new_array: return parse_new_array(instruction);
    case Kind::type_test: return parse_type_test(instruction);
    case Kind::monitor: return parse_monitor(instruction);
    case Kind::subroutine_call:    // BytecodeFlow has refused a method with subroutines,
    case Kind::subroutine_return:  // and an Instruction has the kind of what `wide` widens.
    case Kind::prefix: fatal("the compiler's parser has met an instruction that it should never see");
  }
}

void Parser::parse_pool_constant(Instruction instruction) {
  Klass* holder = scope_->method.holder();
  const std::optional<Constant> constant = try_resolve_constant(scope_->method.version(), instruction.pool_index());
  if (!constant) return trap(TrapReason::unresolved);
  const BasicType type = StackEffect(instruction, scope_->method.pool()).result();
  if (type != BasicType::reference) return push(values_.constant(type, static_cast<int64_t>(constant->bits)));
  push(constant->root != nullptr ? values_.constant(assumptions_.constant_in(constant->root, holder)) : values_.null());
}

void Parser::parse_shuffle(const BytecodeInfo& row) {
  const std::vector<Node*> popped(path_.slots.end() - row.popped_slots, path_.slots.end());
  drop(popped.size());
  for (size_t i = 0; i < row.pushed_slots; i++) path_.slots.push_back(popped[row.shuffle_source(i)]);
}

void Parser::parse_arithmetic(const BytecodeInfo& row) {
  const BasicType kind = row.type;
  const Op op = op_of(row.implied.operation);
  Node* left = peek(row.popped_slots);
  Node* right = peek(row.popped_slots - slots_of(kind));
  Node* result = nullptr;
  if (op == Op::rem && is_floating(kind)) {
    const RuntimeCall& remainder = kind == BasicType::float_ ? runtime::float_remainder : runtime::double_remainder;
    result = call_runtime(remainder, std::array{left, right}, state_before(), Type::any(kind));
  } else if (op == Op::div || op == Op::rem) {
    if (!is_floating(kind)) require({Condition::not_equal}, right, values_.constant(kind, 0), Fault::divide_by_zero);
    result = values_.division(op, path_.control, left, right);
  } else {
    result = values_.binary(op, left, right);
  }
  drop(row.popped_slots);
  push(result);
}

// A comparison and the branch on its result become one test.
void Parser::parse_comparison(Instruction instruction) {
  const BytecodeInfo& row = instruction.info();
  Node* left = peek(row.popped_slots);
  Node* right = peek(slots_of(row.type));
  const std::optional<Instruction> next = next_in_block();
  if (next && next->info().is_conditional_branch() && next->info().pops() == "I")
    return parse_branch(*next, left, right, row.popped_slots, row.implied.if_nan);
  drop(row.popped_slots);
  push(values_.compare(left, right, row.implied.if_nan));
}

}  // namespace vm::opto

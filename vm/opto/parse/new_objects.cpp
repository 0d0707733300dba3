// Allocating objects and arrays.
#include <array>
#include <cstddef>
#include <vector>

#include "interp/costs/allocations.hpp"
#include "opto/parse/parser.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {

// The class must be initialised.
Node* Parser::new_instance(Klass* klass) {
  auto* object = append<AllocationNode>(Op::new_instance, {state_before()}, Type::exactly(klass));
  object->klass = low_address(assumptions_.use(klass));
  object->is_counted = counts_allocations(scope_->method);
  return object;
}

void Parser::parse_new(Instruction instruction) {
  Klass* klass = resolved_class(instruction);
  if (klass == nullptr) return;
  if (klass->flags().is_abstract() || klass->is_interface() || klass->shape == Shape::mirror)
    return trap(TrapReason::unresolved);
  if (ensure_initialized(klass)) push(new_instance(klass));
}

// Object's constructor only registers an object, as for a finalizer. The call is left out where the class is known to
// need none, and is otherwise made behind a test of the class.
void Parser::call_object_constructor(CallSite& site, Method& constructor) {
  Node* object = site.arguments[0];
  Method& caller = scope_->method;
  const bool has_none = object->type.is_exact ? !object->type.klass->registers_instances()
                                              : caller.is_constructor() && !caller.holder()->registers_instances() &&
                                                    assumptions_.assume_final(caller);
  if (!has_none) {
    Node* registration = word_at(class_of(object), offsetof(KlassHeader, registration));
    Path without = split({Condition::not_equal}, registration, values_.integer(0), 0.1F);
    call(site, {CallTarget::Dispatch::direct, &constructor});
    path_ = std::move(without);
  }
  count_skipped_constructor(constructor);
  leave_call(site, nullptr);
}

void Parser::parse_new_array(Instruction instruction) {
  const Bytecode code = instruction.code();
  Klass* klass = code == Bytecode::newarray ? primitive_class(static_cast<BasicType>(instruction.immediate()))
                                            : resolved_class(instruction);
  if (klass == nullptr) return;
  if (code != Bytecode::multianewarray) klass = klass->array_class;
  if (klass == nullptr || !klass->has_mirror()) return trap(TrapReason::unresolved);
  Type type = Type::exactly(klass);
  if (code == Bytecode::multianewarray) {
    std::vector arguments{class_word(klass), values_.integer(instruction.dimensions())};
    arguments.insert(arguments.end(), path_.slots.end() - instruction.dimensions(), path_.slots.end());
    Node* array = call_runtime(runtime::new_multi_array, arguments, state_before(), type);
    drop(instruction.dimensions());
    return push(array);
  }

  Node* length = peek(1);
  // The runtime throws NegativeArraySizeException, so the call never returns.
  const auto throw_for_length = [&] {
    call_runtime(runtime::new_array, std::array{class_word(klass), length}, state_before());
    graph_.make_halt(path_.position());
    take_path();
  };
  if (length->type.high < 0) return throw_for_length();
  if (length->type.low < 0 && has_trapped(TrapReason::fault)) {
    Path passed = split({Condition::less}, length, values_.integer(0), 0.01F);
    throw_for_length();
    path_ = std::move(passed);
  } else {
    check({Condition::greater_equal}, length, values_.integer(0), TrapReason::fault);
  }
  type.low = std::max<int64_t>(length->type.low, 0);
  type.high = length->type.high;
  auto* array = append<AllocationNode>(Op::new_array, {state_before(), length}, type);
  array->klass = low_address(assumptions_.use(klass));
  array->is_counted = counts_allocations(scope_->method);
  drop(1);
  push(array);
}

}  // namespace vm::opto

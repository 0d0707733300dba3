// Allocating objects and arrays.
#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "interp/costs/allocations.hpp"
#include "opto/graph/object_uses.hpp"
#include "opto/parse/parser.hpp"
#include "opto/passes/passes.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {

namespace {

constexpr int64_t most_nested_arrays = 16;
constexpr size_t most_cloned_fields = 16;

// The arrays that multianewarray makes, if all but the last of its lengths are constants.
std::optional<int64_t> count_of_arrays(Graph::Inputs lengths) {
  int64_t count = 1;
  for (size_t i = lengths.size() - 1; i-- != 0;) {
    if (!lengths[i]->type.is_constant() || !lengths[i]->type.lies_in(1, most_nested_arrays)) return {};
    count = std::min(1 + count * lengths[i]->type.low, most_nested_arrays + 1);
  }
  return count;
}

}  // namespace

// The class must be initialised.
AllocationNode* Parser::new_instance(Klass* klass) {
  auto* object = append<AllocationNode>(Op::new_instance, {state_before()}, Type::exactly(klass));
  object->klass = low_address(assumptions_.use(klass));
  object->is_counted = counts_allocations(scope_->method);
  hottest_allocation_ = std::max(hottest_allocation_, path_.frequency);
  return object;
}

AllocationNode* Parser::new_array(Klass* klass, Node* length) {
  Type type = Type::exactly(klass);
  type.low = std::max<int64_t>(length->type.low, 0);
  type.high = length->type.high;
  auto* array = append<AllocationNode>(Op::new_array, {state_before(), length}, type);
  array->klass = low_address(assumptions_.use(klass));
  array->is_counted = counts_allocations(scope_->method);
  hottest_allocation_ = std::max(hottest_allocation_, path_.frequency);
  return array;
}

Node* Parser::new_nested_arrays(Klass* klass, Graph::Inputs lengths) {
  AllocationNode* array = new_array(klass, lengths[0]);
  array->is_result = false;
  for (int64_t i = 0; lengths.size() > 1 && i < lengths[0]->type.low; i++) {
    Node* element = new_nested_arrays(klass->component_class(), lengths.subspan(1));
    store_element(array, values_.integer(i), BasicType::reference, element);
  }
  return array;
}

bool Parser::holds_new_object() const {
  return hottest_allocation_ != 0 &&
         (scope_->callers_hold_new_object ||
          std::ranges::any_of(path_.slots, [](Node* value) { return value != nullptr && may_be_new(value); }));
}

// At the start of a block. If an object escapes only from here on, escape analysis may make it here.
void Parser::mark_rare_path(const std::function<StateNode*()>& state) {
  const bool starts_block = path_.control->op == Op::projection || path_.control->op == Op::region;
  if (starts_block && path_.frequency < rare_share * hottest_allocation_ && analyses_escapes() && holds_new_object())
    append(Op::sink_point, {state()});
}

// For an object of one small class, which is the declared one unless that guess has failed. A trap may make the object
// a second time, which a clock would show.
bool Parser::expand_clone(CallSite& site, Method& callee) {
  Node* original = site.arguments[0];
  Klass* klass = original->type.klass;
  if (!has_clock_ && known_array_class(original) != nullptr) return expand_array_clone(site, callee);
  if (has_clock_ || klass == nullptr || klass->shape != Shape::plain || klass->flags().is_abstract() ||
      !klass->is_initialized() || klass->registers_instances() || !klass->is_subtype_of(known::Cloneable) ||
      (!original->type.is_exact && has_trapped(TrapReason::intrinsic))) {
    return false;
  }
  std::vector<const Field*> fields;
  for (Klass* holder = klass; holder != nullptr; holder = holder->super()) {
    for (const Field& field : holder->fields()) {
      if (!field.flags.is_static()) fields.push_back(&field);
    }
  }
  if (fields.size() > most_cloned_fields) return false;
  check({Condition::equal}, class_of(original), class_word(klass), TrapReason::intrinsic);
  AllocationNode* copy = new_instance(klass);
  copy->is_result = false;
  for (const Field* field : fields) {
    const Type type = assumptions_.declared_type(field->holder, field->descriptor.view());
    store(place_of(*field), copy, nullptr, load(place_of(*field), original, nullptr, type));
  }
  leave_call(site, copy);
  return true;
}

// Array.newInstance, of a class that is a constant. With a clock, the native decides whether the array is counted.
bool Parser::expand_new_array(CallSite& site) {
  const Klass* component = class_named_by(site.arguments[0]);
  Klass* klass = component != nullptr ? component->array_class.load() : nullptr;
  Node* length = site.arguments[1];
  if (has_clock_ || klass == nullptr || !klass->has_mirror() || length->type.high < 0 ||
      has_trapped(TrapReason::intrinsic))
    return false;
  check({Condition::greater_equal}, length, values_.integer(0), TrapReason::intrinsic);
  AllocationNode* array = new_array(klass, length);
  array->is_result = false;
  leave_call(site, array);
  return true;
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
  if (code == Bytecode::multianewarray) {
    const std::vector<Node*> lengths(path_.slots.end() - instruction.dimensions(), path_.slots.end());
    Node* array = nullptr;
    if (!has_clock_ && count_of_arrays(lengths).value_or(INT32_MAX) <= most_nested_arrays &&
        lengths.back()->type.high >= 0 && !has_trapped(TrapReason::fault)) {
      check({Condition::greater_equal}, lengths.back(), values_.integer(0), TrapReason::fault);
      array = new_nested_arrays(klass, lengths);
    } else {
      std::vector arguments{class_word(klass), values_.integer(instruction.dimensions())};
      arguments.insert(arguments.end(), lengths.begin(), lengths.end());
      array = call_runtime(runtime::new_multi_array, arguments, state_before(), Type::exactly(klass));
    }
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
  Node* array = new_array(klass, length);
  drop(1);
  push(array);
}

}  // namespace vm::opto

// Stores, allocation, locks and calls.
#include <cstring>

#include "object/klass.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/evaluator/evaluator.hpp"
#include "opto/evaluator/fault.hpp"
#include "opto/evaluator/values.hpp"
#include "opto/graph/alias.hpp"
#include "runtime/boxing.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {
namespace {

bool has_alias_class(Handle object, Alias alias) {
  const Klass* klass = object.klass();
  if (const Field* field = field_of(alias))
    return field->flags.is_static() ? object == field->holder->mirror() : klass->is_subtype_of(field->holder);
  if (alias == Alias::any || !klass->is_array()) return alias == Alias::any;
  return element_type_of(alias) == element_type_in(*klass);
}

}  // namespace

Evaluator::Result Evaluator::run_effect(const Node& node) {
  try {
    switch (node.op) {
      case Op::keep_alive: operand(node, 0); return {};
      case Op::raw_access: return {access_raw(node.as<RawAccessNode>()), memory_of(node)};
      case Op::copy_elements: return {{}, copy_elements(node.as<CopyNode>())};
      case Op::sink_point: return {{}, memory_of(node)};
      case Op::vector_loop: return run_vector_loop(node.as<VectorLoopNode>());
      case Op::lock_mismatch: return {is_latest_lock(node) ? 0 : 1};
      case Op::ordered_load: {
        const auto& load = node.as<AccessNode>();
        if (load.base()->type.is_reference()) return {memory_.read(node, memory_of(node), place_of(load))};
        return {read_native(from_low<uint8_t>(operand(node, 0).as<LowAddress>()) + load.offset, load.stored_type)};
      }
      case Op::new_instance:
      case Op::new_array: {
        auto* klass = from_low<Klass>(node.as<AllocationNode>().klass);
        const int32_t length = node.op == Op::new_array ? operand(node, 0).as<int32_t>() : 0;
        if (length < 0) throw EvaluationFault(node, "its length is negative");
        return {node.op == Op::new_array ? new_array(klass, length) : new_instance(klass), memory_of(node)};
      }
      case Op::store: {
        const auto& store = node.as<AccessNode>();
        if (store.alias == Alias::any) break;
        return {{}, memory_.write(memory_of(node), place_of(store), operand(node, AccessNode::stored_operand))};
      }
      default: break;
    }
    const Value value = run_visible_effect(node);
    return {value, memory_.latest()};
  } catch (const JavaException&) {
    thrown_ = take_pending_exception();
    return {{}, memory_.latest()};
  }
}

// The rest of the VM can see these, so each starts from the real heap.
Value Evaluator::run_visible_effect(const Node& node) {
  if (!node.has(OpInfo::ordered) || !node.has(OpInfo::writes)) throw EvaluationFault(node, unknown_node);
  memory_.commit(node, memory_of(node));
  switch (node.op) {
    case Op::barrier:
    case Op::fence: return {};
    case Op::call: return call(node.as<CallNode>());
    case Op::lock:
      lock_object(non_null(node, operand(node, 0)), LockEntry::no_frame | node.as<LockNode>().entry_flags);
      return {};
    case Op::unlock:
      if (Thread::current().locks_top == Thread::current().locks_begin) throw EvaluationFault(node, "no lock is held");
      unlock_entry(Thread::current().locks_top - 1);
      return {};
    case Op::store:
    case Op::compare_and_swap: {
      const auto [object, offset, type] = place_of(node.as<AccessNode>());
      if (node.op == Op::compare_and_swap && !are_same(load_value(object, offset, type), operand(node, 2))) return 0;
      store_value(object, offset, type, operand(node, node.operand_count() - 1));
      return 1;
    }
    default: throw EvaluationFault(node, unknown_node);
  }
}

Value Evaluator::call(const CallNode& call) {
  std::vector<Value> arguments;
  for (size_t i = 0; i < call.operand_count(); i++) {
    if (call.operand(i) != nullptr) arguments.push_back(operand(call, i));
  }
  if (call.dispatch == CallNode::Dispatch::runtime) {
    std::vector<Slot> slots(arguments.size());
    std::ranges::transform(arguments, slots.begin(), bits_of);
    const Slot result = call.function->function(slots.data());
    if (Thread::current().pending_exception != Ref::null) throw JavaException();
    return value_of(result, call.kind());
  }
  Method* target = call.method;
  if (call.dispatch != CallNode::Dispatch::direct) {
    Klass* receiver = non_null(call, arguments[0]).klass();
    target = call.dispatch == CallNode::Dispatch::selector ? select_method(receiver, *call.selector)
                                                           : select_virtual(receiver, target);
  }
  return value_of(bits_of(call_java(target, arguments)), call.kind());
}

const MemoryState* Evaluator::copy_elements(const CopyNode& copy) {
  const int64_t size = size_of(copy.element);
  const int64_t length = operand(copy, 4).as<int32_t>();
  if (length < 0 || length * size > CopyNode::most_bytes) throw EvaluationFault(copy, "it is not short");
  const auto place = [&](size_t array_operand, int64_t i) {
    const Handle array = non_null(copy, operand(copy, array_operand));
    const int64_t index = operand(copy, array_operand + 1).as<int32_t>() + i;
    if (!has_alias_class(array, alias_of_elements(copy.element)) || index < 0 || index >= array.length())
      throw EvaluationFault(copy, "it reaches outside an array");
    return HeapPlace{array, static_cast<uint64_t>(Object::elements_offset + index * size), copy.element};
  };
  const MemoryState* memory = memory_of(copy);
  for (int64_t i = 0; i < length; i++)
    memory = memory_.write(memory, place(2, i), memory_.read(copy, memory_of(copy), place(0, i)));
  return memory;
}

Value Evaluator::access_raw(const RawAccessNode& access) {
  auto* address = operand(access, 0).as<uint8_t*>();
  if (access.stored_value() == nullptr) return read_native(address, access.raw_type);
  const Slot bits = operand(access, 1).bits();
  std::memcpy(address, &bits, size_of(access.raw_type));
  return {};
}

// With no operand it asks about the method's own lock.
bool Evaluator::is_latest_lock(const Node& mismatch) const {
  const LockEntry& latest = Thread::current().locks_top[-1];
  if (mismatch.operand_count() == 0) return (latest.flags & LockEntry::for_method) != 0;
  return (latest.flags & LockEntry::for_method) == 0 && latest.object == operand(mismatch, 0).handle().ref();
}

HeapPlace Evaluator::place_of(const AccessNode& access) const {
  const Handle object = non_null(access, operand(access, AccessNode::base_operand));
  const Value index = access.index() != nullptr ? operand(access, AccessNode::index_operand) : Value(0);
  // As in the machine code, an int index is unsigned.
  const uint64_t offset = access.offset + (index.bits() << access.shift);
  const Klass* klass = object.klass();
  const uint64_t end = klass->is_array()
                           ? Object::elements_offset + (static_cast<uint64_t>(object.length()) << klass->element_shift)
                           : object->size();
  if (!has_alias_class(object, access.alias))
    throw EvaluationFault(access, format("a {} has no such field or element", klass->external_name()));
  if (offset > end - size_of(access.stored_type))
    throw EvaluationFault(access, format("it reaches outside its {}", klass->external_name()));
  return {object, offset, access.stored_type};
}

}  // namespace vm::opto

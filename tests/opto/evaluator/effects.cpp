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

// The bytecodes for arrays of bytes serve arrays of booleans too.
bool has_alias_class(Handle object, Alias alias) {
  const Klass* klass = object.klass();
  if (const Field* field = field_of(alias))
    return field->flags.is_static() ? object == field->holder->mirror() : klass->is_subtype_of(field->holder);
  if (alias == Alias::any || !klass->is_array()) return alias == Alias::any;
  const BasicType element = klass->component_class()->value_type();
  return element_type_of(alias) == (element == BasicType::boolean ? BasicType::byte : element);
}

}  // namespace

Evaluator::Result Evaluator::run_effect(const Node& node) {
  try {
    switch (node.op) {
      case Op::keep_alive: operand(node, 0); return {};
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
    case Op::raw_access: return access_raw(node.as<RawAccessNode>());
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

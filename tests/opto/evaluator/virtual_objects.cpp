// Makes the objects that a frame state only describes. It shares no code with deoptimisation.
#include <algorithm>

#include "opto/evaluator/evaluator.hpp"
#include "opto/evaluator/fault.hpp"
#include "opto/graph/frame_states.hpp"
#include "runtime/boxing.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {

// Each virtual_object then has a value, as any other node does.
void Evaluator::make_virtual_objects(const Node& site) {
  std::vector<const ObjectStateNode*> made;
  for (const ObjectStateNode* state = site.state()->objects(); state != nullptr; state = state->next()) {
    const Type& type = state->object()->type;
    const bool is_merged = state->operand(ObjectStateNode::origin_operand) != nullptr;
    const bool is_new =
        !is_merged || operand(*state, ObjectStateNode::origin_operand).as<ObjectOrigin>() == ObjectOrigin::not_made;
    if (is_new) made.push_back(state);
    results_[state->object()->id] = {!is_new                  ? operand(*state, ObjectStateNode::real_operand).handle()
                                     : type.klass->is_array() ? new_array(type.klass, static_cast<int32_t>(type.low))
                                                              : new_instance(type.klass)};
  }
  for (const ObjectStateNode* state : made) {
    size_t index = ObjectStateNode::first_field_operand;
    for (const MemoryPlace& field : state->object()->fields)
      store_value(result_of(site, state->object()).value.handle(), field.offset, field.stored_type,
                  operand(*state, index++));
  }

  Thread& thread = Thread::current();
  const uint32_t count = total_lock_count(*site.state()) + (site.op == Op::lock ? 1 : 0);
  std::vector<std::pair<const ObjectStateNode*, uint32_t>> elided;
  for (uint32_t position = 0; position < count; position++) {
    const auto state =
        std::ranges::find_if(made, [&](const ObjectStateNode* each) { return each->locks.has(position); });
    if (state != made.end()) elided.emplace_back(*state, position);
  }
  const ptrdiff_t first = thread.locks_top - thread.locks_begin - (count - std::ssize(elided));
  if (!elided.empty() && first < 0)
    throw EvaluationFault(site, "its state counts locks that are neither held nor elided");
  for (const auto& [state, position] : elided) {
    lock_object(result_of(site, state->object()).value.handle(),
                LockEntry::no_frame | (state->locks.is_of_method(position) ? LockEntry::for_method : 0));
    std::rotate(thread.locks_begin + first + position, thread.locks_top - 1, thread.locks_top);
  }
}

}  // namespace vm::opto

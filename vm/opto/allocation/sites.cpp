// Records each site's reference map, for the collector, and the locations of its frame state, for deoptimisation.
#include "opto/allocation/allocator.hpp"
#include "opto/allocation/operands.hpp"
#include "opto/code/runtime_calls.hpp"

namespace vm::opto {
namespace {

SiteKind kind_of_site(const Node& node) {
  const RuntimeCall* function = node.op == Op::call ? node.as<CallNode>().function : nullptr;
  if ((node.is_allocation() && node.as<AllocationNode>().is_result) || function == &runtime::new_multi_array)
    return SiteKind::allocation;
  return function == &runtime::raise ? SiteKind::fault : SiteKind::plain;
}

}  // namespace

const SiteScope* Allocator::scope_for(const StateNode* state) {
  if (state == nullptr) return nullptr;
  const SiteScope*& scope = scopes_[state];
  if (scope != nullptr) return scope;
  const InlinedFrame frame{
      state->method, scope_for(state->caller()), state->bci, state->lock_count, 0, state->java_begin, state->java_end};
  return scope = &code_.sites.scopes.emplace_back(SiteScope{frame, static_cast<uint16_t>(state->operand_count()),
                                                            state->resumption, state->run_left, state->uncharged,
                                                            state->repeated});
}

ValuePlace Allocator::place_of_object(const VirtualObjectNode& object) {
  std::vector<ObjectShape>& shapes = code_.sites.shapes;
  const auto [known, is_new] = constants_.try_emplace(&object, ValuePlace::of_object(shapes.size()));
  if (is_new)
    shapes.push_back(
        {object.type.klass, static_cast<int32_t>(object.type.low), {object.fields.begin(), object.fields.end()}});
  return known->second;
}

ValuePlace Allocator::place_of(const Node* value) {
  if (value->op == Op::virtual_object) return place_of_object(value->as<VirtualObjectNode>());
  if (value->op != Op::constant) {
    const Location location = location_of(value, state_);
    return location.kind == Location::reg ? ValuePlace::of_register(location.index)
                                          : ValuePlace::of_slot(location.index);
  }
  const Type& type = value->type;
  if (type.is_null() || type.is(0)) return {};
  std::vector<SiteTable::Constant>& constants = code_.sites.constants;
  const auto [known, is_new] = constants_.try_emplace(value, ValuePlace::of_constant(constants.size()));
  if (constants.size() == ValuePlace::most_constants) throw Refusal{"it has too many constants"};
  if (is_new) constants.push_back(SiteTable::Constant::of(type));
  return known->second;
}

uint32_t Allocator::describe_site(const Node& node) {
  std::vector<ValuePlace>& places = code_.sites.places;
  const size_t first = places.size();
  const TrapNode* trap = node.op == Op::check  ? node.as<TestNode>().trap
                         : node.op == Op::trap ? &node.as<TrapNode>()
                                               : nullptr;
  if (is_safepoint(node)) {
    // The callee keeps a call's arguments alive, so the map has one only if the state or a later node needs it.
    std::vector<const Node*> in_state;
    for_each_state_value(node, [&](const Node* value, size_t) {
      if (value->type.is_reference() && !is_needed(value, position_ + 1)) in_state.push_back(value);
    });
    const uint32_t from = node.op == Op::call ? position_ + 1 : position_;
    std::erase_if(references_, [&](const Node* value) { return !is_needed(value, position_); });
    for (const Node* value : references_) {
      if (!is_needed(value, from) && std::ranges::count(in_state, value) == 0) continue;
      const std::optional<uint32_t> reg = state_.find(value);
      if (!reg || state_.is_saved(*reg)) places.push_back(ValuePlace::of_slot(slot_of(value).index));
    }
    for (uint32_t reg = 0; reg < Registers::integers; reg++) {
      const Node*& value = state_.values[reg];
      if (!is_needed(value, position_) && (value == nullptr || value->op != Op::constant)) value = nullptr;
      if (value != nullptr && value->type.is_reference()) places.push_back(ValuePlace::of_register(reg));
    }
  }
  const auto reference_count = static_cast<uint16_t>(places.size() - first);
  std::vector<SiteObject>& objects = code_.sites.objects;
  const size_t first_object = objects.size();
  for_each_state_part(node, [&](const Node& part) {
    if (part.op == Op::object_state) {
      const auto& state = part.as<ObjectStateNode>();
      objects.push_back({static_cast<uint32_t>(places.size()), place_of_object(*state.object()).shape(), state.locks});
    }
    for (size_t i = 0; i < part.operand_count(); i++)
      places.push_back(part.operand(i) != nullptr ? place_of(part.operand(i)->uncast()) : ValuePlace());
  });
  code_.sites.sites.push_back({scope_for(state_of(node)), static_cast<uint32_t>(first),
                               static_cast<uint32_t>(first_object), reference_count,
                               static_cast<uint16_t>(objects.size() - first_object),
                               trap != nullptr ? trap->reason : TrapReason::fault, kind_of_site(node)});
  return static_cast<uint32_t>(code_.sites.sites.size() - 1);
}

}  // namespace vm::opto

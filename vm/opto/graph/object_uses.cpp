#include "opto/graph/object_uses.hpp"

#include <algorithm>
#include <utility>

#include "opto/graph/frame_states.hpp"
#include "runtime/thread.hpp"

namespace vm::opto {
namespace {

bool may_be_new_within(Node* value, int steps) {
  value = value->uncast();
  if (value->op != Op::phi) return value->is_allocation();
  constexpr size_t most_inputs = 8;
  for (size_t i = 0; steps != 0 && i < std::min(value->operand_count(), most_inputs); i++) {
    if (may_be_new_within(value->operand(i), steps - 1)) return true;
  }
  return false;
}

}  // namespace

bool may_be_new(Node* value) { return value->type.is_reference() && may_be_new_within(value, 3); }

uint32_t constant_offset_of(const AccessNode& access) {
  return access.offset + (access.index() != nullptr ? access.index()->type.low << access.shift : 0);
}

ObjectUses::ObjectUses(const ControlFlow& flow, Node& object, const Type& exact_type, size_t& work)
    : name(&object), flow_(flow), type_(exact_type), work_(work) {
  add_uses_of(object);
  for (size_t i = 0; i < uses.size(); i++) {
    if (uses[i].kind == ObjectUse::Kind::lock && !follow_lock(uses[i].user->as<LockNode>()))
      uses[i].kind = ObjectUse::Kind::escape;
  }
  for (ObjectUse& use : uses) {
    const auto is_its_own = [&](const auto& lock) { return std::ranges::count(lock.second.mismatches, use.user) != 0; };
    if (use.kind == ObjectUse::Kind::unlock && std::ranges::none_of(releases, is_its_own))
      use.kind = ObjectUse::Kind::escape;
  }
}

// An allocation is also a place on the control path and a state of memory. Those edges are no uses of its object.
void ObjectUses::add_uses_of(Node& value) {
  for (const Edge& use : value.uses()) {
    work_++;
    Node& user = *use.user;
    if (use.index() < user.info().first_operand || user.is_merge() || user.is_memory_phi()) continue;
    if (user.describes_frame()) {
      add_sites_of(user);
    } else if (user.op == Op::cast && type_.implies(user.type)) {
      casts.push_back(&user);
      add_uses_of(user);
    } else {
      const Node* place = user.op == Op::phi    ? user.control()->input(PhiNode::predecessor_of(use.index()))
                          : user.op == Op::load ? user.control()
                                                : &user;
      uses.push_back({kind_of(use), &user, use.index(), flow_.block_of(place)});
    }
  }
}

ObjectUse::Kind ObjectUses::kind_of(const Edge& use) const {
  using enum ObjectUse::Kind;
  const Node& user = *use.user;
  const size_t operand = use.index() - user.info().first_operand;
  switch (user.op) {
    case Op::load:
    case Op::ordered_load: return is_own_place(user.as<AccessNode>()) ? load : escape;
    case Op::store: return operand == AccessNode::base_operand && is_own_place(user.as<AccessNode>()) ? store : escape;
    case Op::class_of: return query;
    case Op::length_of: return type_.klass->is_array() ? query : escape;
    case Op::if_:
    case Op::check: return user.as<TestNode>().test.is_type_test && !user.right()->type.is_constant() ? escape : test;
    case Op::phi: return merge;
    case Op::lock: return lock;
    case Op::lock_mismatch: return unlock;
    default: return escape;
  }
}

// On a path that cannot be taken, an access may be meant for an object of another class.
bool ObjectUses::is_own_place(const AccessNode& access) const {
  if (const Field* field = field_of(access.alias)) return type_.klass->is_subtype_of(field->holder);
  return access.alias != Alias::any && type_.klass->is_array() && access.offset == Object::elements_offset &&
         access.shift == type_.klass->element_shift &&
         is_floating(access.stored_type) == is_floating(type_.klass->element_type) &&
         (access.stored_type == BasicType::reference) == (type_.klass->shape == Shape::reference_array) &&
         access.index()->op == Op::constant && access.index()->type.lies_in(0, type_.low - 1);
}

void ObjectUses::add_sites_of(const Node& state) {
  if (!seen_states_.insert(&state).second) return;
  for (const Edge& use : state.uses()) {
    work_++;
    use.user->describes_frame() ? add_sites_of(*use.user) : static_cast<void>(site(*use.user));
  }
}

ObjectUse& ObjectUses::site(Node& node) {
  const auto [known, is_new] = sites_.try_emplace(&node, uses.size());
  if (is_new) uses.push_back({ObjectUse::Kind::site, &node, Node::state_index, flow_.block_of(&node)});
  return uses[known->second];
}

// Walks the control path from the lock to its releases. Fails if one of those is for another object, or if a path on
// which another lock has taken its place joins.
bool ObjectUses::follow_lock(LockNode& lock) {
  const uint32_t position = total_lock_count(*lock.state());
  if (position >= HeldLocks::most) return false;
  const bool is_of_method = (lock.entry_flags & LockEntry::for_method) != 0;
  LockReleases found;
  std::vector<Node*> held_at;
  std::unordered_map<const Node*, size_t> arrivals;  // At each merge.
  // Each with the number of locks that have been taken since.
  for (std::vector<std::pair<Node*, uint32_t>> unvisited{{&lock, 0}}; !unvisited.empty();) {
    const auto [node, depth] = unvisited.back();
    unvisited.pop_back();
    for (const Edge& use : node->uses()) {
      work_++;
      Node* next = use.user;
      if (!next->has(OpInfo::fixed) || next->is_exit()) continue;
      if (next->is_merge() ? arrivals[next]++ != 0 : use.index() != Node::control_index) continue;
      if (next->is_merge() || next->op == Op::projection) found.held_in.push_back(flow_.block_of(next));
      if (next->has(OpInfo::stateful)) held_at.push_back(next);
      if (next->op == Op::lock_mismatch && depth == 0) {
        if (next->operand_count() == 0 ? !is_of_method : is_of_method || next->operand(0)->uncast() != name)
          return false;
        found.mismatches.push_back(next);
      }
      if (next->op != Op::unlock || depth != 0)
        unvisited.emplace_back(next, next->op == Op::lock ? depth + 1 : next->op == Op::unlock ? depth - 1 : depth);
    }
  }
  if (std::ranges::any_of(arrivals, [](auto merge) { return merge.second != merge.first->input_count(); }))
    return false;
  for (Node* node : held_at) site(*node).locks.add(position, is_of_method);
  releases[&lock] = std::move(found);
  return true;
}

const std::unordered_set<const BasicBlock*>& ObjectUses::live_blocks() {
  if (std::exchange(has_live_blocks_, true)) return live_blocks_;
  std::vector<const BasicBlock*> unvisited;
  for (const ObjectUse& use : uses) {
    if (use.block != nullptr) unvisited.push_back(use.block);
  }
  while (!unvisited.empty()) {
    work_++;
    const BasicBlock* block = unvisited.back();
    unvisited.pop_back();
    if (block != home() && live_blocks_.insert(block).second)
      unvisited.insert(unvisited.end(), block->predecessors.begin(), block->predecessors.end());
  }
  return live_blocks_;
}

}  // namespace vm::opto

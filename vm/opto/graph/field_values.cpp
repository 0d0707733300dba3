#include "opto/graph/field_values.hpp"

#include <algorithm>
#include <utility>

namespace vm::opto {

void TrackedFields::add_those_of(const ObjectUses& object) {
  for (const ObjectUse& use : object.uses) {
    if (use.kind != ObjectUse::Kind::load && use.kind != ObjectUse::Kind::store) continue;
    const auto& access = use.user->as<AccessNode>();
    if (index_of(access) == places.size())
      places.push_back({access.alias, access.stored_type, access.shift, constant_offset_of(access)});
  }
}

size_t TrackedFields::index_of(const AccessNode& access) const {
  return std::ranges::find(places, constant_offset_of(access), &MemoryPlace::offset) - places.begin();
}

Node* make_field_phi(Graph& graph, Node& region, BasicType field_type) {
  std::vector<Node*> inputs(1 + region.input_count());
  inputs[0] = &region;
  return graph.make<PhiNode>(Op::phi, inputs, Type::any(field_type));
}

FieldValues::FieldValues(Graph& graph, ValueNumbering& values, const ObjectUses& object, const TrackedFields& fields,
                         Values initial, size_t& work)
    : graph_(graph), values_(values), object_(object), fields_(fields), work_(work) {
  known_[object.name->op == Op::phi ? object.name->control() : object.name] =
      &storage_.emplace_back(std::move(initial));
}

const FieldValues::Values& FieldValues::after(Node* control) {
  const Values* found = walk_back(control);
  while (!open_loops_.empty()) {
    Node* loop = open_loops_.back();
    open_loops_.pop_back();
    const Values& back = *walk_back(loop->input(LoopNode::back_edge_index));
    for (size_t i = 0; i < back.size(); i++) {
      Node* value = (*known_[loop])[i];
      if (value->op == Op::phi && value->control() == loop) value->set_operand(LoopNode::back_edge_index, back[i]);
    }
  }
  return *found;
}

const FieldValues::Values* FieldValues::walk_back(Node* control) {
  std::vector<Node*> path;
  for (; !known_.contains(control) && !control->is_merge(); control = control->control()) path.push_back(control);
  work_ += path.size() + 1;
  if (!known_.contains(control)) {
    const Values* merged = control->op == Op::loop ? at_loop(*control) : at_region(*control);
    known_[control] = merged;
  }
  const Values* current = known_[control];
  for (auto node = path.rbegin(); node != path.rend(); ++node) {
    if ((*node)->op == Op::store && (*node)->as<AccessNode>().base()->uncast() == object_.name) {
      const auto& store = (*node)->as<AccessNode>();
      Values& changed = storage_.emplace_back(*current);
      changed[fields_.index_of(store)] = values_.value_after(store);
      current = &changed;
    }
    known_[*node] = current;
  }
  return current;
}

const FieldValues::Values* FieldValues::at_region(Node& region) {
  std::vector<const Values*> arriving(region.input_count());
  for (size_t i = 0; i < arriving.size(); i++) arriving[i] = walk_back(region.input(i));
  if (std::ranges::count(arriving, arriving[0]) == std::ssize(arriving)) return arriving[0];
  Values& merged = storage_.emplace_back(*arriving[0]);
  for (size_t field = 0; field < merged.size(); field++) {
    if (std::ranges::all_of(arriving, [&](const Values* each) { return (*each)[field] == merged[field]; })) continue;
    merged[field] = make_field_phi(graph_, region, fields_.places[field].stored_type);
    for (size_t i = 0; i < arriving.size(); i++) merged[field]->set_operand(i, (*arriving[i])[field]);
  }
  return &merged;
}

// A field that the loop does not write needs no phi.
const FieldValues::Values* FieldValues::at_loop(Node& loop) {
  const Values* entry = walk_back(loop.as<LoopNode>().entry());
  Values* merged = nullptr;
  work_ += object_.uses.size();
  for (const ObjectUse& use : object_.uses) {
    if (use.kind != ObjectUse::Kind::store || !object_.flow().block_of(&loop)->loop->contains(use.block)) continue;
    if (merged == nullptr) merged = &storage_.emplace_back(*entry);
    const size_t field = fields_.index_of(use.user->as<AccessNode>());
    if ((*merged)[field] != (*entry)[field]) continue;
    (*merged)[field] = make_field_phi(graph_, loop, fields_.places[field].stored_type);
    (*merged)[field]->set_operand(LoopNode::entry_index, (*entry)[field]);
  }
  if (merged == nullptr) return entry;
  open_loops_.push_back(&loop);
  return merged;
}

}  // namespace vm::opto

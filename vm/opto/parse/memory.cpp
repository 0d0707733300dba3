// Makes the nodes that read and write memory.
#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

bool are_different_objects(Node* first, Node* second) {
  return first->uncast() != second->uncast() && first->uncast()->is_allocation() && second->uncast()->is_allocation();
}

}  // namespace

AccessNode* Parser::access(Op op, MemoryPlace place, std::initializer_list<Node*> operands, const Type& type) {
  auto* node = append<AccessNode>(op, operands, type);
  static_cast<MemoryPlace&>(*node) = place;
  return node;
}

// Store-to-load forwarding, over the last few writes. It is done this early so that inlining can use the contents of a
// new object, such as what a lambda has captured. The pass for redundant loads finds the rest.
Node* Parser::stored_value(const MemoryPlace& place, Node* base, Node* index, BasicType kind) {
  Node* memory = path_.memory;
  constexpr int farthest_back = 24;
  for (int steps = 0; steps < farthest_back; steps++, memory = memory->memory()) {
    if (memory == base->uncast() && memory->is_allocation())
      return kind == BasicType::reference ? values_.null() : values_.constant(kind, 0);
    if (!memory->may_write(place.alias)) continue;
    if (memory->op != Op::store) break;
    const auto& store = memory->as<AccessNode>();
    if (store.has_place(place, base, index)) return values_.value_after(store);
    if (store.alias != place.alias || !are_different_objects(store.base(), base)) break;
  }
  return nullptr;
}

Node* Parser::load(MemoryPlace place, Node* base, Node* index, const Type& type) {
  if (Node* value = stored_value(place, base, index, type.kind))
    return type.is_reference() ? values_.cast(path_.control, value, type) : value;
  auto* node = graph_.make<AccessNode>(Op::load, {path_.control, nullptr, path_.memory, base, index}, type);
  static_cast<MemoryPlace&>(*node) = place;
  values_.pin(*node, path_.control);
  return node;
}

// This load stays on the control path, so it is never moved or merged with another.
Node* Parser::load_in_order(MemoryPlace place, Node* base, Node* index, const Type& type) {
  return access(Op::ordered_load, place, {base, index}, type);
}

void Parser::store(MemoryPlace place, Node* base, Node* index, Node* value) {
  if (place.stored_type == BasicType::boolean) value = values_.binary(Op::and_, value, values_.integer(1));
  // A constructor often clears what is clear already.
  const bool is_zero = value->op == Op::constant && (value->type.is_null() || value->type.is(0));
  if (is_zero && index == nullptr && base->uncast()->is_allocation() &&
      stored_value(place, base, index, value->kind()) == value)
    return;
  access(Op::store, place, {base, index, value});
}

Node* Parser::access_raw(BasicType type, Node* address, Node* value) {
  auto* node =
      append<RawAccessNode>(Op::raw_access, {state_before(), address}, value != nullptr ? Type() : Type::any(type));
  node->raw_type = type;
  if (value != nullptr)
    graph_.add_input(node, type == BasicType::boolean ? values_.binary(Op::and_, value, values_.integer(1)) : value);
  return node;
}

}  // namespace vm::opto

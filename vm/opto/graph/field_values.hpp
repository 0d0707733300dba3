#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "opto/graph/object_uses.hpp"
#include "opto/graph/value_numbering.hpp"

namespace vm::opto {

// The fields, or the elements, of one kind of object that a method reads or writes.
class TrackedFields {
 public:
  void add_those_of(const ObjectUses& object);
  size_t index_of(const AccessNode& access) const;

  std::vector<MemoryPlace> places;  // With no index: an element's is in the offset.
};

// SSA form for the fields of an object that no other code can reach. It follows the control path back from a place to
// the stores, and makes a phi where different ones meet.
class FieldValues {
 public:
  using Values = std::vector<Node*>;  // In the order of the TrackedFields.

  // `initial` is what the fields hold where the object gets its name.
  FieldValues(Graph& graph, ValueNumbering& values, const ObjectUses& object, const TrackedFields& fields,
              Values initial, size_t& work);

  // Just after a node that the name's definition dominates.
  const Values& after(Node* control);

 private:
  const Values* walk_back(Node* control);
  const Values* at_region(Node& region);
  const Values* at_loop(Node& loop);

  Graph& graph_;
  ValueNumbering& values_;
  const ObjectUses& object_;
  const TrackedFields& fields_;
  size_t& work_;
  std::deque<Values> storage_;
  std::unordered_map<const Node*, const Values*> known_;  // By control.
  std::vector<Node*> open_loops_;                         // Their phis have no back edge yet.
};

// A phi for a field. Its inputs are null.
Node* make_field_phi(Graph& graph, Node& region, BasicType field_type);

}  // namespace vm::opto

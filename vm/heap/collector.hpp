#pragma once

#include <vector>

#include "heap/found_references.hpp"
#include "heap/roots.hpp"
#include "heap/soft_references.hpp"
#include "heap/spaces.hpp"
#include "heap/workers.hpp"
#include "object/klass.hpp"

namespace vm {

// What the young and the full collector share: tracing from the roots, then judging the weaker references.
class Collector : public RootVisitor {
 protected:
  explicit Collector(Spaces& spaces) : spaces_(spaces) {}

  // Whether the object has been reached. If so, the cell is brought up to date.
  virtual bool survives(Ref& cell) = 0;
  // Follows everything that visit() has reached, and adds the References that it finds to `references_`.
  virtual void drain() = 0;

  // Everything but the loaders' roots.
  void visit_common_roots(RootVisitor& visitor);
  // Clears what has died, from the strongest kind of reference to the weakest, and queues it for the library.
  void process_weak_references(bool young_only);

  Spaces& spaces_;
  FoundReferences references_;

 private:
  void clear_dead_referents(std::vector<Object*>& references);
  void revive_finalizable_referents();
};

// Clears a Reference, unless it is for a finalizer, and queues it for the library.
void make_pending(Spaces& spaces, Object* reference);
// Copies the live young objects to the spare survivor space, as far as `survivor_room` goes, or else to the old space.
void collect_young(Spaces& spaces, Workers& workers, size_t survivor_room);
// Marks and slides the old space, and unloads classes. The young spaces are empty.
SoftOutcome collect_old(Spaces& spaces, Workers& workers, SoftLimits soft_limits);
// Ends the process if a reachable reference is not to an object, or an old one to a young object has no card.
void verify_heap(Spaces& spaces);

}  // namespace vm

#pragma once

#include <vector>

#include "heap/roots.hpp"
#include "heap/spaces.hpp"
#include "object/klass.hpp"

namespace vm {

// What the young and the full collector share: tracing from the roots, then judging the weaker references.
class Collector : public RootVisitor {
 protected:
  Collector(Spaces& spaces, bool clear_soft_references) : spaces_(spaces), clear_soft_(clear_soft_references) {}

  // Whether the object has been reached. If so, the cell is brought up to date.
  virtual bool survives(Ref& cell) = 0;
  // Follows everything that visit() has reached.
  virtual void drain() = 0;

  // Sets a Reference aside until tracing is done. If this says no, its referent is strong.
  bool defer(Object* reference);
  // Everything but the loaders' roots.
  void visit_common_roots(RootVisitor& visitor);
  // Clears what has died, from the strongest kind of reference to the weakest, and queues it for the library.
  void process_weak_references(bool young_only);

  Spaces& spaces_;

 private:
  void clear_dead_referents(std::vector<Object*>& references);
  void revive_finalizable_referents();

  bool clear_soft_;
  std::vector<Object*> weak_;
  std::vector<Object*> final_;
  std::vector<Object*> phantom_;
};

// Clears a Reference, unless it is for a finalizer, and queues it for the library.
void make_pending(Spaces& spaces, Object* reference);
// Copies the live young objects to the spare survivor space, as far as `survivor_room` goes, or else to the old space.
void collect_young(Spaces& spaces, size_t survivor_room);
// Marks and slides the old space, and unloads classes. The young spaces are empty.
void collect_old(Spaces& spaces, bool clear_soft_references);
// Ends the process if a reachable reference is not to an object, or an old one to a young object has no card.
void verify_heap(Spaces& spaces);

}  // namespace vm

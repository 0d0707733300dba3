#pragma once

#include <span>
#include <vector>

#include "opto/machine_code.hpp"

namespace vm::opto {

// The allocation checker's state: the values that each location holds on every path to one point.
// A location can hold several, since a phi is the same value as its input.
class Contents {
 public:
  struct Fact {
    Location location;
    const Node* value;
    bool is_stale = false;  // It is a reference, and a collection may have moved its object without updating it.
  };

  std::span<const Fact> all() const { return facts_; }
  std::span<const Fact> at(Location location) const;
  // Null if the value is not there.
  const Fact* find(Location location, const Node* value) const;

  void add(const Fact& fact);
  template <typename Predicate>
  void forget_if(Predicate predicate) {
    std::erase_if(facts_, predicate);
  }
  void clobber(Location location);
  void clobber_all(Location::Kind kind);
  // Makes every reference stale but those in the locations that the collector updates.
  void move_objects(std::span<const Location> updated);
  // Keeps what also holds on another path. Returns whether anything changed.
  bool meet(const Contents& other);

 private:
  std::vector<Fact> facts_;  // Sorted by location.
};

}  // namespace vm::opto

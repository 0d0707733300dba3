#include "opto/allocation/contents.hpp"

#include <algorithm>

namespace vm::opto {

std::span<const Contents::Fact> Contents::at(Location location) const {
  return {std::ranges::lower_bound(facts_, location, {}, &Fact::location),
          std::ranges::upper_bound(facts_, location, {}, &Fact::location)};
}

const Contents::Fact* Contents::find(Location location, const Node* value) const {
  const std::span<const Fact> held = at(location);
  const auto found = std::ranges::find(held, value, &Fact::value);
  return found != held.end() ? &*found : nullptr;
}

void Contents::add(const Fact& fact) {
  facts_.insert(std::ranges::upper_bound(facts_, fact.location, {}, &Fact::location), fact);
}

void Contents::clobber(Location location) {
  forget_if([&](const Fact& fact) { return fact.location == location; });
}

void Contents::clobber_all(Location::Kind kind) {
  forget_if([&](const Fact& fact) { return fact.location.kind == kind; });
}

void Contents::move_objects(std::span<const Location> updated) {
  for (Fact& fact : facts_) {
    const Type& type = fact.value->type;
    const bool may_move = type.is_reference() && !(fact.value->op == Op::constant && type.is_null());
    if (may_move && std::ranges::count(updated, fact.location) == 0) fact.is_stale = true;
  }
}

bool Contents::meet(const Contents& other) {
  const size_t count = facts_.size();
  forget_if([&](const Fact& fact) { return other.find(fact.location, fact.value) == nullptr; });
  bool has_changed = facts_.size() != count;
  for (Fact& fact : facts_) {
    if (!fact.is_stale && other.find(fact.location, fact.value)->is_stale) fact.is_stale = has_changed = true;
  }
  return has_changed;
}

}  // namespace vm::opto

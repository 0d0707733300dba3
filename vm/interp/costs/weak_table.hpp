#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "heap/roots.hpp"

namespace vm {

// A value for each of some objects, which it does not keep alive. It needs no identity hash, so a program cannot tell.
template <typename Value>
class WeakTable {
 public:
  Value* find(Ref object) {
    const auto found = entries_.find(object);
    return found != entries_.end() ? &found->second : nullptr;
  }

  Value& operator[](Ref object) {
    const auto [entry, is_new] = entries_.try_emplace(object);
    if (is_new) maybe_young_.push_back(object);
    return entry->second;
  }

  void erase(Ref object) { entries_.erase(object); }
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& [object, value] : entries_) visit(object, value);
  }

  // For RootSource::update_weak_roots(). Calls `leave` with each key that goes, and then `arrive` with each new one.
  template <typename Leave, typename Arrive>
  void update(bool young_only, const WeakUpdate& update, Leave leave, Arrive arrive) {
    std::vector<Ref> keys = std::exchange(maybe_young_, {});
    if (!young_only) {
      keys.clear();
      for (const auto& entry : entries_) keys.push_back(entry.first);
    }
    std::vector<typename Entries::node_type> moved;
    for (const Ref key : keys) {
      if (!entries_.contains(key)) continue;
      Ref now = key;
      update(now);
      if (now == key) continue;  // A young object always moves.
      leave(key);
      auto node = entries_.extract(key);
      node.key() = now;
      if (now != Ref::null) moved.push_back(std::move(node));
    }
    for (auto& node : moved) {
      arrive(maybe_young_.emplace_back(node.key()));
      entries_.insert(std::move(node));
    }
  }

 private:
  using Entries = std::unordered_map<Ref, Value>;

  Entries entries_;
  std::vector<Ref> maybe_young_;
};

}  // namespace vm

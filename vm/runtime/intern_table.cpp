#include "runtime/intern_table.hpp"

namespace vm {

std::pair<Handle, bool> InternTable::find_or_add(StringContent content, Handle candidate) {
  const size_t hash = content.hash();
  const std::lock_guard lock(mutex_);
  for (auto [entry, end] = strings_.equal_range(hash); entry != end; ++entry) {
    if (entry->second != Ref::null && StringContent::of(entry->second) == content)
      return {Handle(entry->second), false};
  }
  if (candidate) young_.push_back(&strings_.emplace(hash, candidate.ref())->second);
  return {candidate, true};
}

void InternTable::remove(Ref string) {
  const std::lock_guard lock(mutex_);
  for (auto [entry, end] = strings_.equal_range(StringContent::of(string).hash()); entry != end; ++entry) {
    if (entry->second == string) entry->second = Ref::null;
  }
}

void InternTable::update_weak_roots(bool young_only, const WeakUpdate& update) {
  if (young_only) {
    // A young collection moves every young survivor. So an unchanged cell holds an old string, and leaves the list.
    std::erase_if(young_, [&](Ref* cell) {
      const Ref before = *cell;
      if (before != Ref::null) update(*cell);
      return *cell == before || *cell == Ref::null;
    });
    return;
  }
  young_.clear();
  for (auto& [hash, cell] : strings_) {
    if (cell != Ref::null) update(cell);
  }
  std::erase_if(strings_, [](const auto& entry) { return entry.second == Ref::null; });
}

}  // namespace vm

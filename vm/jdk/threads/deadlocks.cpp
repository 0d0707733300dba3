#include "jdk/threads/deadlocks.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace vm {

std::vector<Deadlock> find_deadlocks(std::span<const ThreadSnapshot> threads, Locks locks) {
  std::unordered_map<Ref, const ThreadSnapshot*> by_object;
  for (const ThreadSnapshot& thread : threads) by_object[thread.object.ref()] = &thread;
  const auto awaited_by = [&](const ThreadSnapshot& thread) -> const ThreadSnapshot* {
    const bool wants_lock = thread.status == JavaStatus::blocked ||
                            (locks == Locks::monitors_and_synchronizers && is_parked(thread.status));
    const auto owner = by_object.find(thread.blocker_owner.ref());
    return wants_lock && owner != by_object.end() ? owner->second : nullptr;
  };

  std::vector<Deadlock> deadlocks;
  std::unordered_set<const ThreadSnapshot*> seen;
  for (const ThreadSnapshot& first : threads) {
    Deadlock path;
    const ThreadSnapshot* next = &first;
    for (; next != nullptr && seen.insert(next).second; next = awaited_by(*next)) path.push_back(next);
    const auto cycle = std::find(path.begin(), path.end(), next);
    if (cycle != path.end()) deadlocks.emplace_back(cycle, path.end());
  }
  return deadlocks;
}

}  // namespace vm

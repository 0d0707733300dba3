#include "trace/object_ids.hpp"

#include <utility>

#include "heap/heap.hpp"
#include "heap/roots.hpp"
#include "heap/usage.hpp"

namespace vm {

uint64_t ObjectIds::id_of(Ref object) {
  if (const auto found = by_address_.find(object); found != by_address_.end() && *found->second.cell == object) {
    return found->second.id;
  }
  catch_up_with_collections();
  const auto [entry, is_new] = by_address_.try_emplace(object);
  if (is_new)
    entry->second = {new_global_root(Handle::of_cell(&object), Strength::weak),
                     numberer ? numberer(object) : ++last_id_};
  return entry->second.id;
}

void ObjectIds::catch_up_with_collections() {
  const HeapStatistics heap = heap_statistics();
  const uint64_t collections = heap.young_collections.count + heap.full_collections.count;
  if (std::exchange(collections_, collections) == collections) return;
  for (const auto& [address, entry] : std::exchange(by_address_, {})) {
    if (*entry.cell == Ref::null) {
      delete_global_root(entry.cell);
    } else {
      by_address_.emplace(*entry.cell, entry);
    }
  }
}

}  // namespace vm

#include "trace/object_ids.hpp"

#include <unordered_map>
#include <utility>

#include "base/immortal.hpp"
#include "heap/roots.hpp"

namespace vm {
namespace {

// Each object has a weak root, which the collector updates. The index by address is rebuilt after a collection.
class ObjectIds {
 public:
  uint64_t id_of(Ref object) {
    if (const auto found = by_address_.find(object); found != by_address_.end() && *found->second.cell == object) {
      return found->second.id;
    }
    catch_up_with_collections();
    const auto [entry, is_new] = by_address_.try_emplace(object);
    if (is_new) entry->second = {new_global_root(Handle::of_cell(&object), Strength::weak), ++last_id_};
    return entry->second.id;
  }

  Ref object_with_id(uint64_t id) const {
    for (const auto& [address, entry] : by_address_) {
      if (entry.id == id) return *entry.cell;
    }
    return Ref::null;
  }

 private:
  struct Entry {
    Ref* cell;
    uint64_t id;
  };

  void catch_up_with_collections() {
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

  std::unordered_map<Ref, Entry> by_address_;
  uint64_t last_id_ = 0;
  uint64_t collections_ = 0;
};

}  // namespace

uint64_t id_of(Ref object) { return immortal<ObjectIds>().id_of(object); }

Ref object_with_id(uint64_t id) { return immortal<ObjectIds>().object_with_id(id); }

}  // namespace vm

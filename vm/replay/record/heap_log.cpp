#include "replay/record/heap_log.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "heap/heap.hpp"
#include "object/known.hpp"
#include "replay/shared/run_state.hpp"

namespace vm::replay {

HeapLog::HeapLog(EventLog& log, VmEvents& events) : log_(log) {
  Heap::get().roots.add(*this);
  events.reference_constructed.listen([this](Handle reference) {
    references_.entries.push_back({constructed_++, reference.ref()});
  });
  events.string_interned.listen([this](Handle string) {
    strings_.entries.push_back({key_of_string(string.ref()), string.ref()});
  });
  // The frames are easier to ask before they are visited.
  events.collection_begins.listen([this] { log_.note_ticks(); });
  events.allocation_fails.listen([this](const Klass& klass, int32_t length) {
    log_.add(EventKind::allocation_fails, Encoder().number(length), klass.name().view());
  });
  events.stack_overflows.listen([this] { log_.add(EventKind::stack_overflows); });
}

// A young collection moves every young survivor, so an object that stays in place is old.
void HeapLog::Watched::update(bool young_only, const WeakUpdate& update) {
  const size_t first = young_only ? old_count : 0;
  unvisited = std::min(unvisited, first);
  for (size_t i = first; i < entries.size(); i++) {
    const Ref before = entries[i].object;
    if (before != Ref::null) update(entries[i].object);
    if (i == old_count && (entries[i].object == before || entries[i].object == Ref::null)) old_count++;
  }
}

std::vector<uint64_t> HeapLog::Watched::take_dead() {
  std::vector<uint64_t> keys;
  size_t kept = unvisited;
  const size_t old_before = old_count;
  for (size_t i = unvisited; i < entries.size(); i++) {
    if (entries[i].object != Ref::null) {
      entries[kept++] = entries[i];
    } else {
      keys.push_back(entries[i].key);
      old_count -= i < old_before ? 1 : 0;
    }
  }
  entries.resize(kept);
  unvisited = old_count;
  return keys;
}

void HeapLog::update_weak_roots(bool young_only, const WeakUpdate& update) {
  references_.update(young_only, update);
  strings_.update(young_only, update);
}

// In the order in which they were queued. Those of earlier collections have no entry any more.
std::vector<uint64_t> HeapLog::take_queued() {
  std::unordered_map<Ref, size_t> places;
  for (Ref each = first_pending_reference(); each != Ref::null;
       each = Object::at(each)->field<Ref>(known::reference_discovered)) {
    places.emplace(each, places.size());
  }
  if (places.empty()) return {};
  constexpr uint64_t none = UINT64_MAX;
  std::vector<uint64_t> keys(places.size(), none);
  for (Watched::Entry& entry : std::span(references_.entries).subspan(references_.unvisited)) {
    const auto place = places.find(entry.object);
    if (place == places.end()) continue;
    keys[keys.size() - 1 - place->second] = entry.key;
    entry.object = Ref::null;
  }
  std::erase(keys, none);
  return keys;
}

// A reference that is queued is also among those that the replay can forget.
void HeapLog::after_collection() {
  const std::vector<uint64_t> queued = take_queued();
  const std::vector<uint64_t> forgotten = references_.take_dead();
  const std::vector<uint64_t> strings = strings_.take_dead();
  if (forgotten.empty() && strings.empty()) return;
  Encoder fields;
  for (const std::vector<uint64_t>* keys : {&queued, &forgotten}) {
    fields.number(keys->size());
    uint64_t last = 0;
    for (const uint64_t key : *keys) fields.signed_number(static_cast<int64_t>(key - std::exchange(last, key)));
  }
  for (const uint64_t key : strings) fields.number(key);
  log_.add_in_place(EventKind::collection, fields);
}

}  // namespace vm::replay

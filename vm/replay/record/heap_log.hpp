#pragma once

#include <cstdint>
#include <vector>

#include "heap/roots.hpp"
#include "replay/record/event_log.hpp"
#include "runtime/vm_events.hpp"

namespace vm::replay {

// Logs what a program can see of the collector and of the stacks' layout, so that a replay need not have the same:
// which references were queued, which references and interned strings died, and where memory ran out.
class HeapLog final : public RootSource {
 public:
  HeapLog(EventLog& log, VmEvents& events);

  void update_weak_roots(bool young_only, const WeakUpdate& update) override;
  void after_collection() override;

 private:
  // Objects with their keys, oldest first.
  struct Watched {
    struct Entry {
      uint64_t key;
      Ref object;
    };

    void update(bool young_only, const WeakUpdate& update);
    // Removes the entries whose object is null, and returns their keys.
    std::vector<uint64_t> take_dead();

    std::vector<Entry> entries;
    size_t old_count = 0;  // That many of the first are in the old space.
    size_t unvisited = 0;  // That many of the first have not been looked at by this collection.
  };

  std::vector<uint64_t> take_queued();

  EventLog& log_;
  Watched references_;  // By the order of their construction, from 0.
  Watched strings_;
  uint64_t constructed_ = 0;
};

}  // namespace vm::replay

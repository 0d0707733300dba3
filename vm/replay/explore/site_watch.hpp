#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "base/memory/memory.hpp"
#include "heap/roots.hpp"
#include "interp/access_watch.hpp"
#include "replay/explore/access.hpp"
#include "replay/explore/guide.hpp"
#include "replay/explore/plan.hpp"
#include "replay/explore/race_detector.hpp"
#include "runtime/vm_events.hpp"

namespace vm::explore {

// Hears of the accesses of a trial. It offers the guide a switch at those that have raced in earlier trials, and looks
// for more races. It ignores the service threads, and the Java code that loads, links or initialises the library.
class SiteWatch final : public AccessWatch, public RootSource {
 public:
  explicit SiteWatch(VmEvents& events);

  void start(const Plan& plan, Guide& guide);
  void stop();
  void note_start_of(const Thread& child);
  const RaceSites& races() const { return detector_.races(); }

 private:
  // An access that the thread makes when it has the turn again.
  struct Postponed {
    Method* method;
    AccessSite site;
    const Slot* frame;
    SiteVisit visit;
  };

  struct WatchedThread {
    Mapping counters;
    std::vector<bool> nested_work;  // For each piece of the VM's work that it is in, whether that is the application's.
    std::vector<Ref> locks;         // Those that the detector knows it to hold.
    std::optional<Postponed> postponed;
    bool has_switch_point_in_call = false;  // Since it last ran the application's code.
  };

  void reach(Method& method, const AccessSite& site, SiteCounter& counter, const Slot* frame) override;
  void update_weak_roots(bool young_only, const WeakUpdate& update) override;

  WatchedThread& own_thread();
  void choose_counters();
  void begin_work(bool& wants_end, bool is_applications);
  void note_turn_ends(Leaving reason);
  bool suits_grain(const Method& method, const Access& access);
  uint32_t next_visit(uint32_t visit, const RaceSites::LateVisits* late);
  void perform(const Access& access, SiteVisit visit);
  void follow_locks();

  const Plan* plan_ = nullptr;  // Null unless it has been started.
  Guide* guide_ = nullptr;
  bool is_ignoring_ = true;   // The thread that has the turn.
  uint64_t visits_left_ = 0;  // Until it stops watching everything.
  Mapping ignored_counters_{counter_count * sizeof(SiteCounter)};
  std::deque<WatchedThread> threads_;  // By the numbers of their turns.
  RaceDetector detector_;
};

}  // namespace vm::explore

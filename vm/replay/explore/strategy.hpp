#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "replay/explore/location.hpp"
#include "replay/explore/schedule.hpp"

namespace vm::explore {

// A thread that could run next.
struct Runner {
  ThreadId id = 0;
  uint32_t progress = 0;               // The switch points that it has reached.
  Location location = Location::none;  // What it is about to use, if it stands at one.
  bool writes = false;
  bool is_asleep = false;  // Its timer is about to end.
};

// The nth time, from 1, that any thread reaches a switch point under one bytecode of the application, its *place*.
struct PlaceVisit {
  static constexpr uint32_t every = 0;  // For a change point.

  uint32_t place = 0;
  uint32_t number = 0;
};

enum class Moment { switch_point, yields, leaves, gives_way };

struct Choice {
  bool may_go_on() const { return moment == Moment::switch_point || moment == Moment::yields; }

  Moment moment;
  Runner current;
  std::span<const Runner> others;  // Never empty. The one that has been ready longest is first, and sleepers are last.
  PlaceVisit visit = {};           // At a switch point.
  std::optional<size_t> overdue = {};  // One of the others, which has waited so long that it must run.
};

// Decides one schedule.
class Strategy {
 public:
  virtual ~Strategy() = default;
  // One of the others, or nothing for the current thread, if that may go on.
  virtual std::optional<size_t> choose(const Choice& choice) = 0;
};

// Where a thread's priority drops to at a change point.
enum class Drop {
  by_rank,    // Below all that have reached none, and below those that reach a later one of the list.
  to_bottom,  // It suits few threads, which then take turns.
};

// Probabilistic concurrency testing (Burckhardt and others, 2010). Threads get random priorities, and the highest runs.
std::unique_ptr<Strategy> make_pct(uint64_t seed, std::vector<PlaceVisit> change_points, Drop drop);

// Partial-order sampling (Yuan, Yang and Gu, 2018). Each access gets a random priority, and the highest runs. Those
// that conflict with it then get new ones.
std::unique_ptr<Strategy> make_pos(uint64_t seed);

// At one switch point in `stride`, every thread is as likely to run as any other.
std::unique_ptr<Strategy> make_random_walk(uint64_t seed, uint32_t stride);

// Repeats a schedule. If that has been edited, a stint waits until its thread is ready. Past the end nothing is
// preempted.
std::unique_ptr<Strategy> make_script(const Schedule& schedule);

}  // namespace vm::explore

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <unordered_map>

#include "replay/explore/location.hpp"
#include "replay/explore/race_sites.hpp"

namespace vm::explore {

// Finds, with vector clocks, the accesses whose order another schedule could reverse: two threads use one location, one
// of them writes, and nothing before orders the two. Locks and volatile fields race in this sense too.
//
// It only picks switch points. So an ordering that it is not told of costs time, and never gives a false report.
class RaceDetector {
 public:
  // Threads are numbered from 0. Those whose numbers differ by a multiple of this count as one.
  static constexpr size_t lanes = 32;

  struct Use {
    SiteVisit visit;
    bool writes;
    bool synchronizes;
  };

  RaceDetector();

  void start_thread(size_t parent, size_t child);
  void use(size_t thread, Location location, Use use);
  void acquire(size_t thread, Location location);
  void release(size_t thread, Location location);
  // `update` changes a reference to where its object has moved, or to null.
  void follow_objects(const std::function<void(Ref&)>& update);

  const RaceSites& races() const { return races_; }

 private:
  using Clock = std::array<uint32_t, lanes>;

  // A thread's latest read or write.
  struct Mark {
    SiteVisit visit;
    uint32_t time;
    uint8_t lane;
    bool writes;
  };

  struct History {
    std::array<Mark, 4> marks;
    uint32_t added = 0;
  };

  void check(History& history, const Mark& mark);

  std::array<Clock, lanes> clocks_{};
  std::unordered_map<Location, History> histories_;
  std::unordered_map<Location, Clock> released_;
  RaceSites races_;
};

}  // namespace vm::explore

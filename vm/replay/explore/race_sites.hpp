#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace vm::explore {

// The nth time, from 1, that some thread runs an access site. The site's name is the same in every process.
struct SiteVisit {
  bool operator==(const SiteVisit&) const = default;

  uint32_t site;
  uint32_t number;
};

// Which of a thread's visits to a site are looked at: all the early ones, and then 16 each time the count doubles. So a
// loop of a million rounds adds some 270 switch points, and the rest of it runs at full speed.
class Sampling {
 public:
  static constexpr uint32_t first_late_visit = 32;

  explicit Sampling(uint64_t seed) : seed_(seed) {}

  bool takes(uint32_t visit) const { return visit == taken_near(visit); }
  uint32_t next_after(uint32_t visit) const;

 private:
  uint32_t taken_near(uint32_t visit) const;

  uint64_t seed_;
};

// The sites at which two threads have been seen to race.
class RaceSites {
 public:
  // The late visits that raced. They are switch points even if they are not sampled.
  using LateVisits = std::vector<uint32_t>;

  void add(SiteVisit visit);
  // Null if the site has not raced.
  const LateVisits* find(uint32_t site) const;
  std::vector<SiteVisit> visits() const;
  size_t size() const { return sites_.size(); }

 private:
  std::unordered_map<uint32_t, LateVisits> sites_;
};

}  // namespace vm::explore

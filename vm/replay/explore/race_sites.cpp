#include "replay/explore/race_sites.hpp"

#include <algorithm>
#include <bit>

#include "base/random_sequence.hpp"

namespace vm::explore {
namespace {

// One visit of each block is taken.
uint32_t block_size_at(uint32_t visit) {
  return std::max(std::bit_floor(visit) / (Sampling::first_late_visit / 2), 1U);
}

}  // namespace

// The site has no say, so a loop's accesses are taken in the same rounds.
uint32_t Sampling::taken_near(uint32_t visit) const {
  const uint32_t mask = block_size_at(visit) - 1;
  return (visit & ~mask) + (random_at(seed_, visit & ~mask) & mask);
}

uint32_t Sampling::next_after(uint32_t visit) const {
  const uint32_t near = taken_near(visit);
  return near > visit ? near : taken_near((visit | (block_size_at(visit) - 1)) + 1);
}

// The first few stay, and the others make room for newer ones.
void RaceSites::add(SiteVisit visit) {
  constexpr size_t most_late_visits = 8;
  LateVisits& late = sites_[visit.site];
  if (visit.number < Sampling::first_late_visit || std::ranges::count(late, visit.number) != 0) return;
  if (late.size() == most_late_visits) late.erase(late.begin() + most_late_visits / 2);
  late.push_back(visit.number);
}

const RaceSites::LateVisits* RaceSites::find(uint32_t site) const {
  const auto found = sites_.find(site);
  return found != sites_.end() ? &found->second : nullptr;
}

std::vector<SiteVisit> RaceSites::visits() const {
  std::vector<SiteVisit> all;
  for (const auto& [site, late] : sites_) {
    all.push_back({site, 1});
    for (const uint32_t number : late) all.push_back({site, number});
  }
  return all;
}

}  // namespace vm::explore

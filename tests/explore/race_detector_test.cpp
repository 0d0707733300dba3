#include "replay/explore/race_detector.hpp"

#include <catch2/catch.hpp>

namespace vm::test {
namespace {

using explore::location_in;
using explore::RaceDetector;

constexpr explore::Location data = location_in(Ref{10}, 8);
constexpr explore::Location flag = location_in(Ref{20}, 8);

RaceDetector::Use read_at(uint32_t site, bool is_volatile = false) { return {{site, 1}, false, is_volatile}; }
RaceDetector::Use write_at(uint32_t site, bool is_volatile = false) { return {{site, 1}, true, is_volatile}; }

// The sites that have raced, as digits.
std::string racing(const RaceDetector& detector) {
  std::string sites;
  for (uint32_t site = 1; site <= 9; site++)
    sites += detector.races().find(site) != nullptr ? std::to_string(site) : "";
  return sites;
}

TEST_CASE("a write races with another thread's read, but two reads do not") {
  RaceDetector detector;
  detector.use(0, data, read_at(1));
  detector.use(1, data, read_at(2));
  CHECK(racing(detector).empty());
  detector.use(1, data, write_at(3));
  CHECK(racing(detector) == "13");
}

TEST_CASE("what comes before a thread's start does not race with it") {
  RaceDetector detector;
  detector.use(0, data, write_at(1));
  detector.start_thread(0, 1);
  detector.use(0, flag, write_at(2));
  detector.use(1, data, read_at(3));
  detector.use(1, flag, read_at(4));
  CHECK(racing(detector) == "24");
}

TEST_CASE("a volatile flag races, and orders the data that it guards") {
  RaceDetector detector;
  detector.use(0, data, write_at(1));
  detector.use(0, flag, write_at(2, true));
  detector.use(1, flag, read_at(3, true));
  detector.use(1, data, read_at(4));
  CHECK(racing(detector) == "23");
}

TEST_CASE("a location moves with its object, and goes when that dies") {
  RaceDetector detector;
  detector.use(0, data, write_at(1));
  detector.use(0, flag, write_at(2));
  detector.follow_objects([](Ref& object) { object = object == Ref{10} ? Ref{20} : Ref::null; });
  detector.use(1, data, read_at(3));
  detector.use(1, flag, read_at(4));
  CHECK(racing(detector) == "14");
}

TEST_CASE("sampling takes every early visit, and then 16 for each doubling") {
  const explore::Sampling sampling(GENERATE(range(0, 4)));
  uint32_t taken = 0;
  for (uint32_t visit = 1, next = 1; visit < 1 << 14; visit++) {
    if (sampling.takes(visit) != (visit == next)) FAIL("at visit " << visit);
    if (visit != next) continue;
    taken++;
    next = sampling.next_after(visit);
  }
  CHECK(taken == 31 + 9 * 16);
}

}  // namespace
}  // namespace vm::test

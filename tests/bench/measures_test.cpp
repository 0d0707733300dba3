#include <linux/perf_event.h>

#include <catch2/catch.hpp>

#include "../../tools/bench/event_counters.hpp"
#include "../../tools/bench/statistics.hpp"
#include "support/process.hpp"

namespace vm::bench {
namespace {

TEST_CASE("the median and the spread ignore one disturbed run in five") {
  const Samples samples{{101, 900, 99, 100, 98}};
  CHECK(samples.median() == 100);
  CHECK(samples.spread() == Approx(0.02));
  CHECK_FALSE(samples.is_noisy());
  CHECK(Samples{{101, 900, 99, 100, 800}}.is_noisy());
  CHECK(Samples{{4, 1, 2, 3}}.median() == 2.5);
  CHECK(Samples{{7}}.median() == 7);
}

TEST_CASE("a ratio is conclusive only beyond both spreads") {
  const Samples steady{{98, 100, 102}};
  CHECK(ratio_of({{196, 200, 204}}, steady).value == 2);
  CHECK(ratio_of({{196, 200, 204}}, steady).is_conclusive);
  CHECK(ratio_of(steady, {{196, 200, 204}}).is_conclusive);
  CHECK_FALSE(ratio_of({{101, 103, 105}}, steady).is_conclusive);
  CHECK_FALSE(ratio_of({{200}}, steady).is_conclusive);
  CHECK(geometric_mean({2, 8}) == Approx(4));
}

// A software event, since few build machines have hardware ones.
TEST_CASE("counters count the programs started, or say why the kernel refuses") {
  const Event page_faults[] = {{"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}};
  const EventCounters counters(page_faults);
  CHECK(counters.read().empty());
  test::run({"true"});
  const std::vector<double> counts = counters.read();
  CHECK(counts.size() == (counters.refusal().empty() ? 1 : 0));
  for (const double count : counts) CHECK(count > 0);
}

TEST_CASE("an event that the kernel lacks is refused") {
  const Event unknown[] = {{"unknown", PERF_TYPE_SOFTWARE, 9999}};
  const EventCounters counters(unknown);
  CHECK_FALSE(counters.refusal().empty());
  CHECK(counters.read().empty());
}

}  // namespace
}  // namespace vm::bench

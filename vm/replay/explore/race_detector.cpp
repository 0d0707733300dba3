#include "replay/explore/race_detector.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace vm::explore {
namespace {

// In each table. A full one starts again, which loses the races across that moment.
constexpr size_t most_locations = 1 << 21;

template <typename Clock>
void join(Clock& clock, const Clock& other) {
  std::ranges::transform(clock, other, clock.begin(), [](uint32_t a, uint32_t b) { return std::max(a, b); });
}

template <typename Table>
auto& entry_for(Table& table, Location location) {
  if (table.size() == most_locations) table.clear();
  return table[location];
}

template <typename Table>
void move_keys(Table& table, const std::function<void(Ref&)>& update) {
  std::vector<typename Table::node_type> moved;
  for (auto entry = table.begin(); entry != table.end();) {
    const Location before = entry->first;
    Ref object = object_of(before);
    if (object != Ref::null) update(object);
    if (object == object_of(before)) {
      ++entry;
    } else if (auto node = table.extract(entry++); object != Ref::null) {
      node.key() = location_in(object, index_of(before));
      moved.push_back(std::move(node));
    }
  }
  for (auto& node : moved) table.insert(std::move(node));
}

}  // namespace

RaceDetector::RaceDetector() {
  for (size_t lane = 0; lane < lanes; lane++) clocks_[lane][lane] = 1;
}

void RaceDetector::start_thread(size_t parent, size_t child) {
  join(clocks_[child % lanes], clocks_[parent % lanes]);
  clocks_[parent % lanes][parent % lanes]++;
}

void RaceDetector::use(size_t thread, Location location, Use use) {
  const size_t lane = thread % lanes;
  check(entry_for(histories_, location), {use.visit, clocks_[lane][lane], static_cast<uint8_t>(lane), use.writes});
  if (!use.synchronizes) return;
  acquire(thread, location);
  if (use.writes) release(thread, location);
}

void RaceDetector::check(History& history, const Mark& mark) {
  Mark* own = nullptr;
  for (Mark& earlier : std::span(history.marks).first(std::min<size_t>(history.added, history.marks.size()))) {
    if (earlier.lane == mark.lane) {
      if (earlier.writes == mark.writes) own = &earlier;
    } else if ((earlier.writes || mark.writes) && earlier.time > clocks_[mark.lane][earlier.lane]) {
      races_.add(earlier.visit);
      races_.add(mark.visit);
    }
  }
  *(own != nullptr ? own : &history.marks[history.added++ % history.marks.size()]) = mark;
}

void RaceDetector::acquire(size_t thread, Location location) {
  if (const auto found = released_.find(location); found != released_.end())
    join(clocks_[thread % lanes], found->second);
}

void RaceDetector::release(size_t thread, Location location) {
  Clock& clock = clocks_[thread % lanes];
  join(entry_for(released_, location), clock);
  clock[thread % lanes]++;
}

void RaceDetector::follow_objects(const std::function<void(Ref&)>& update) {
  move_keys(histories_, update);
  move_keys(released_, update);
}

}  // namespace vm::explore

#include "replay/explore/reducer.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace vm::explore {
namespace {

// A thread's next stint then covers what it would have run.
Schedule without_stretch(Schedule schedule, size_t start, size_t length) {
  const auto at = [&](size_t index) {
    return schedule.begin() + static_cast<ptrdiff_t>(std::min(index, schedule.size()));
  };
  schedule.erase(at(start), at(start + length));
  return schedule;
}

// The thread runs its next stint at once. Nothing if it is not preempted there.
std::optional<Schedule> without_preemption(Schedule schedule, size_t index) {
  const auto stint = schedule.begin() + static_cast<ptrdiff_t>(index);
  if (stint->end == Stint::End::leaves) return std::nullopt;
  const auto next = std::ranges::find(stint + 1, schedule.end(), stint->thread, &Stint::thread);
  *stint = next != schedule.end() ? *next : Stint{stint->thread};
  if (next != schedule.end()) schedule.erase(next);
  return schedule;
}

class Reducer {
 public:
  Reducer(Schedule failing, const StrategyRunner& run) : best_(std::move(failing)), run_(run) {}

  Schedule finish() {
    edit_while_simpler();
    if (preemptions_in(best_) > 1 && has_time_ && try_each_place_alone()) edit_while_simpler();
    return std::move(best_);
  }

 private:
  // It does not depend on the machine, so neither does the result.
  static constexpr size_t batch_size = 4;

  void edit_while_simpler() {
    for (Schedule before; before != best_ && has_time_;) {
      before = best_;
      for (size_t length = std::bit_ceil(best_.size()); length != 0; length /= 2) {
        sweep(length, [&](size_t index) { return without_stretch(best_, index, length); });
      }
      sweep(1, [&](size_t index) { return without_preemption(best_, index); });
    }
  }

  // Tries the edit at every `stride`th stint. Where it succeeds, it is tried again.
  void sweep(size_t stride, const std::function<std::optional<Schedule>(size_t)>& edit) {
    for (size_t next = 0; next < best_.size() && has_time_;) {
      Strategies scripts;
      std::vector<size_t> indices;
      for (; next < best_.size() && scripts.size() < batch_size; next += stride) {
        if (const std::optional<Schedule> script = edit(next)) {
          scripts.push_back(make_script(*script));
          indices.push_back(next);
        }
      }
      if (const std::optional<size_t> adopted = adopt_simplest(scripts)) next = indices[*adopted];
    }
  }

  // Some preemptions may only decide which worker gets which task. No edit drops those, but a new start may need none.
  bool try_each_place_alone() {
    constexpr size_t most_places = 6;
    constexpr uint64_t tries_at_place = 6;
    std::set<uint32_t> places;
    for (auto stint = best_.rbegin(); stint != best_.rend() && places.size() < most_places; ++stint) {
      if (stint->end == Stint::End::is_preempted) places.insert(stint->place);
    }
    Strategies starts;
    for (const uint32_t place : places) {
      for (uint64_t seed = 0; seed < tries_at_place; seed++) {
        starts.push_back(make_pct(seed, {{place, PlaceVisit::every}}, Drop::to_bottom));
      }
    }
    return adopt_simplest(starts).has_value();
  }

  // Says which has given a simpler schedule, if any.
  std::optional<size_t> adopt_simplest(const Strategies& strategies) {
    std::vector<std::optional<Schedule>> taken = run_(strategies);
    has_time_ = taken.size() == strategies.size();
    std::optional<size_t> adopted;
    for (size_t i = 0; i < taken.size(); i++) {
      if (!taken[i] || !is_simpler(*taken[i], best_)) continue;
      best_ = std::move(*taken[i]);
      adopted = i;
    }
    return adopted;
  }

  Schedule best_;
  const StrategyRunner& run_;
  bool has_time_ = true;
};

}  // namespace

bool is_simpler(const Schedule& one, const Schedule& other) {
  return std::pair(preemptions_in(one), one.size()) < std::pair(preemptions_in(other), other.size());
}

Schedule reduce(Schedule failing, const StrategyRunner& run) { return Reducer(std::move(failing), run).finish(); }

}  // namespace vm::explore

#include "replay/explore/reducer.hpp"

#include <algorithm>
#include <bit>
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
  Reducer(Schedule failing, const ScriptRunner& run) : best_(std::move(failing)), run_(run) {}

  Schedule finish() {
    for (Schedule before; before != best_ && has_time_;) {
      before = best_;
      for (size_t length = std::bit_ceil(best_.size()); length != 0; length /= 2) {
        sweep(length, [&](size_t index) { return without_stretch(best_, index, length); });
      }
      sweep(1, [&](size_t index) { return without_preemption(best_, index); });
    }
    return std::move(best_);
  }

 private:
  // It does not depend on the machine, so neither does the result.
  static constexpr size_t batch_size = 4;

  // Tries the edit at every `stride`th stint. Where it succeeds, it is tried again.
  void sweep(size_t stride, const std::function<std::optional<Schedule>(size_t)>& edit) {
    for (size_t next = 0; next < best_.size() && has_time_;) {
      std::vector<Schedule> scripts;
      std::vector<size_t> indices;
      for (; next < best_.size() && scripts.size() < batch_size; next += stride) {
        if (std::optional<Schedule> script = edit(next)) {
          scripts.push_back(std::move(*script));
          indices.push_back(next);
        }
      }
      std::vector<std::optional<Schedule>> taken = run_(scripts);
      has_time_ = taken.size() == scripts.size();
      for (size_t i = taken.size(); i-- != 0;) {
        if (!taken[i] || !is_simpler(*taken[i], best_)) continue;
        best_ = std::move(*taken[i]);
        next = indices[i];
      }
    }
  }

  Schedule best_;
  const ScriptRunner& run_;
  bool has_time_ = true;
};

}  // namespace

bool is_simpler(const Schedule& one, const Schedule& other) {
  return std::pair(preemptions_in(one), one.size()) < std::pair(preemptions_in(other), other.size());
}

Schedule reduce(Schedule failing, const ScriptRunner& run) { return Reducer(std::move(failing), run).finish(); }

}  // namespace vm::explore

// A toy machine on which strategies run without a VM. Each step of a thread is a switch point.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "replay/explore/strategy.hpp"

namespace vm::test {

// A letter for each step of each thread. A capital writes, and a small one reads the same location.
using Model = std::vector<std::string>;

struct ModelRun {
  explore::Schedule schedule;
  std::string order;  // The thread of each step, as a digit.
};

// Thread 0 has no steps, and leaves first. The threads of the model are 1 and up, and all are at one place.
inline ModelRun run_model(const Model& model, explore::Strategy& strategy) {
  using explore::Moment;
  using End = explore::Stint::End;
  std::vector<explore::Runner> ready;
  for (uint32_t id = 1; id <= model.size(); id++) ready.push_back({id});
  ModelRun run;
  explore::Runner current;
  uint32_t visits = 0;
  for (;;) {
    if (current.location != explore::Location::none) run.order += static_cast<char>('0' + current.id);
    const bool has_ended = current.id == 0 || current.progress == model[current.id - 1].size();
    current.location = explore::Location::none;
    if (!has_ended) {
      const char step = model[current.id - 1][current.progress++];
      current.location = static_cast<explore::Location>(step | ' ');
      current.writes = step < 'a';
      visits++;
    }
    const explore::Choice choice{has_ended ? Moment::leaves : Moment::switch_point, current, ready, {0, visits}};
    const std::optional<size_t> next = ready.empty() ? std::nullopt : strategy.choose(choice);
    if (!next && !has_ended) continue;
    run.schedule.push_back(has_ended ? explore::Stint{current.id}
                                     : explore::Stint{current.id, End::is_preempted, current.progress});
    if (!next) return run;
    if (!has_ended) ready.push_back(current);
    current = ready[*next];
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(*next));
  }
}

// Whether another thread's nth step comes between the nth step of thread 1 and its next. Steps count from 0.
inline bool comes_between(const std::string& order, size_t first_step, char other, size_t other_step) {
  const auto position = [&](char thread, size_t step) {
    size_t at = order.find(thread);
    for (; step != 0; step--) at = order.find(thread, at + 1);
    return at;
  };
  const size_t middle = position(other, other_step);
  return position('1', first_step) < middle && middle < position('1', first_step + 1);
}

}  // namespace vm::test

// --trace-last, from the trail. Of each batch of runs, only the end is looked at.
#include <deque>
#include <ranges>

#include "trace/bytecode_printer.hpp"

namespace vm {
namespace {

class LastRunsPrinter final : public BytecodePrinter {
 public:
  explicit LastRunsPrinter(const TraceOptions& wishes)
      : BytecodePrinter(wishes),
        most_(wishes.kept_steps),
        has_patterns_(!wishes.filters.empty() || !wishes.exclusions.empty()) {}

  void trace_runs(const Runs& runs) override {
    if (runs.first_step > wishes().last_step || runs.first_step + runs.step_count <= wishes().first_step) return;
    find_last_shown(runs);
    for (const TraceRun& run : std::views::reverse(found_)) {
      kept_.push_back(run);
      steps_ += run.instructions.size();
    }
    drop_oldest();
  }

  void show_recent_steps() override {
    for (; !kept_.empty(); kept_.pop_front()) layout().write(kept_.front());
    steps_ = 0;
    yield_output();
  }

  void finish(const Ending& ending) override {
    show_recent_steps();
    BytecodePrinter::finish(ending);
  }

 private:
  // Patterns are shown every run all the same, so that one which matches nothing can be reported.
  void find_last_shown(const Runs& runs) {
    found_.clear();
    uint64_t steps = 0;
    uint64_t number = runs.first_step + runs.step_count;
    for (const TrailEntry& entry : std::views::reverse(runs.entries)) {
      const StepRun& run = entry.run();
      number -= run.length;
      if (!is_in_range(run, number)) continue;
      const TraceRun shown = shown_part(run, number, runs.thread_number);
      if (shown.instructions.empty() || steps >= most_) continue;
      found_.push_back(shown);
      steps += shown.instructions.size();
      if (steps >= most_ && !has_patterns_) return;
    }
  }

  void drop_oldest() {
    while (steps_ > most_) {
      TraceRun& oldest = kept_.front();
      const uint64_t dropped = std::min<uint64_t>(steps_ - most_, oldest.instructions.size());
      steps_ -= dropped;
      oldest.first_number += dropped;
      oldest.instructions = oldest.instructions.subspan(dropped);
      if (oldest.instructions.empty()) kept_.pop_front();
    }
  }

  const uint64_t most_;
  const bool has_patterns_;
  uint64_t steps_ = 0;
  std::deque<TraceRun> kept_;
  std::vector<TraceRun> found_;  // In the latest batch, newest first.
};

}  // namespace

std::unique_ptr<BytecodePrinter> make_last_runs_printer(const TraceOptions& wishes) {
  return std::make_unique<LastRunsPrinter>(wishes);
}

}  // namespace vm

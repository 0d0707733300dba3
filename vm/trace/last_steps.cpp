// --trace-last
#include <deque>

#include "trace/bytecode_printer.hpp"

namespace vm {
namespace {

class LastStepsPrinter final : public BytecodePrinter {
 public:
  explicit LastStepsPrinter(const TraceOptions& wishes) : BytecodePrinter(wishes), most_(wishes.kept_steps) {}

  void show_recent_steps() override {
    for (; !entries_.empty(); entries_.pop_front()) BytecodePrinter::print(std::move(entries_.front()));
    steps_ = 0;
    yield_output();
  }

  void finish(const Ending& ending) override {
    show_recent_steps();
    BytecodePrinter::finish(ending);
  }

 private:
  // An exception's event is dropped together with the step before it.
  void print(TraceEntry&& entry) override {
    steps_ += entry.is_step() ? 1 : 0;
    entries_.push_back(std::move(entry));
    for (; steps_ > most_ || (steps_ == most_ && !entries_.front().is_step()); entries_.pop_front()) {
      steps_ -= entries_.front().is_step() ? 1 : 0;
    }
  }

  uint64_t most_;
  uint64_t steps_ = 0;
  std::deque<TraceEntry> entries_;
};

}  // namespace

std::unique_ptr<BytecodePrinter> make_last_steps_printer(const TraceOptions& wishes) {
  return std::make_unique<LastStepsPrinter>(wishes);
}

}  // namespace vm

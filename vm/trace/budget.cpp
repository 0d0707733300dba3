// --max-bytecodes
#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "trace/analyses.hpp"
#include "trace/names.hpp"

namespace vm {
namespace {

constexpr int timeout_status = 124;  // As timeout(1) has it.
constexpr size_t most_frames = 1024;

std::string stack_trace() {
  std::string text;
  size_t depth = 0;
  for (FrameIterator frame; !frame.done(); frame.next()) {
    if (depth != 0 && frame->method->is_hidden()) continue;
    if (depth++ < most_frames) text += format("\tat {}\n", frame_text(*frame->method, frame->bci()));
  }
  return depth > most_frames ? format("{}\t... {} more\n", text, depth - most_frames) : text;
}

class Budget final : public Analysis {
 public:
  explicit Budget(uint64_t steps) : steps_(steps) {}

  uint64_t next_wanted_step() const override { return steps_ + 1; }

  void trace(const Step& /*step*/) override {
    throw StopRun{{"budget", timeout_status, steps_},
                  format("vm: the budget of --max-bytecodes={} ran out in thread \"{}\"\n{}", steps_,
                         escaped(current_thread_name()), stack_trace())};
  }

 private:
  uint64_t steps_;
};

}  // namespace

std::unique_ptr<Analysis> make_budget(uint64_t steps) { return std::make_unique<Budget>(steps); }

}  // namespace vm

// Cost.breakdown. It takes single steps: noting runs, as a histogram does, would slow every Cost.of of the process.
#include "trace/cost_breakdown.hpp"

#include <unordered_map>
#include <utility>

#include "base/format.hpp"
#include "interp/costs/gates.hpp"
#include "interp/costs/itemizer.hpp"
#include "trace/frame_values.hpp"
#include "trace/names.hpp"
#include "trace/per_method.hpp"
#include "trace/stable_names.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

class CostBreakdown final : public Analysis, public Itemizer {
 public:
  uint64_t next_wanted_step() const override { return open_ != 0 ? 1 : no_step; }

  void trace(const Step& step) override {
    const uint32_t number = numbers_.get(step.method(), [&] { return number_for(step.method()); });
    gates::itemize(number, item_of(step));
  }

  void begin() override { add_to_open(1); }
  void end() override { add_to_open(-1); }

  std::string describe(const Items& items) const override {
    std::string text;
    BytecodeTracer::between_steps([&](uint64_t /*steps*/) {
      for (size_t i = 0; i < items.size(); i++) {
        const auto& [steps, objects, bytes] = items[i];
        if (steps != 0) text += format("{} {} {} {}\n", steps, objects, bytes, *names_[i]);
      }
    });
    return text;
  }

 private:
  // Where a thread will be once its allocation has succeeded.
  struct AfterAllocation {
    const Slot* frame = nullptr;
    uint32_t bci = 0;
  };

  // Classes whose names differ only in a serial number share their methods' numbers.
  uint32_t number_for(const Method& method) {
    const std::string name = without_serial_numbers(escaped(dotted_name(method) + method.descriptor().c_str()));
    const auto [entry, is_new] = numbers_by_name_.try_emplace(name, names_.size());
    if (is_new) names_.push_back(&entry->first);
    return entry->second;
  }

  // A new object is on top of the stack at the step after the one that made it. The runtime counts multianewarray's.
  Item item_of(const Step& step) {
    if (step.thread >= allocating_.size()) allocating_.resize(step.thread + 1);
    const AfterAllocation expected = std::exchange(allocating_[step.thread], {});
    const Instruction instruction = step.instruction();
    if (instruction.info().is_allocation() && instruction.code() != Bytecode::multianewarray)
      allocating_[step.thread] = {step.frame.slots, instruction.next_bci()};
    if (expected.frame != step.frame.slots || expected.bci != step.bci) return {1};
    return {1, 1, Object::at(values_of(step.frame).stack.back().ref())->size()};
  }

  void add_to_open(int change) {
    Tracing::get().tell_analyses([&](Analysis& analysis) { open_ += &analysis == this ? change : 0; });
    BytecodeTracer::ask_closure_again(Thread::current());
  }

  int open_ = 0;
  PerMethod<uint32_t> numbers_;
  std::unordered_map<std::string, uint32_t> numbers_by_name_;
  std::vector<const std::string*> names_;
  std::vector<AfterAllocation> allocating_;  // By the thread's number.
};

}  // namespace

std::unique_ptr<Analysis> make_cost_breakdown() { return std::make_unique<CostBreakdown>(); }

}  // namespace vm

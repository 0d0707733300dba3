#include "interp/step_run.hpp"

#include <algorithm>
#include <utility>

#include "interp/interpreter.hpp"
#include "interp/translation.hpp"
#include "object/klass.hpp"

namespace vm {

const StepRun& StepRun::of(Method& method, uint32_t bci, uint32_t length) {
  return Translation::of(method).run_at(bci, length);
}

StepRun::StepRun(Method& of_method, uint32_t first_bci, uint32_t bytecodes)
    : method(&of_method), bci(first_bci), end(first_bci), length(bytecodes) {
  for (uint32_t i = 0; i < length; i++) end = method->code().at(end).next_bci();
  number = Interpreter::get().ledger.runs.add(*this);
}

StepRun::~StepRun() { Interpreter::get().ledger.runs.remove(*this); }

uint32_t StepRuns::add(const StepRun& run) {
  const std::lock_guard lock(mutex_);
  if (run.method->holder()->loader_data().is_pinned()) {
    lasting_.push_back(&run);
  } else {
    unloadable_.insert(&run);
  }
  return next_number_++;
}

void StepRuns::remove(const StepRun& run) {
  const std::lock_guard lock(mutex_);
  if (unloadable_.erase(&run) == 0) std::erase(lasting_, &run);
}

void StepRuns::take_counts(Which which, const std::function<void(const StepRun&, int64_t)>& receive) {
  const std::lock_guard lock(mutex_);
  const auto take = [&](const StepRun* run) {
    if (run->times != 0) receive(*run, std::exchange(run->times, 0));
  };
  std::ranges::for_each(unloadable_, take);
  if (which == Which::all) std::ranges::for_each(lasting_, take);
}

}  // namespace vm

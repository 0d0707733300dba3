#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "base/os/frozen_process.hpp"
#include "base/os/open_file.hpp"
#include "replay/explore/outcome.hpp"
#include "replay/explore/plan.hpp"

namespace vm::explore {

// All are in memory. Only a trial that is shown has the last three.
struct TrialFiles {
  OpenFile outcome;
  OpenFile output;
  OpenFile errors;
  OpenFile recording;
};

struct Result {
  Outcome outcome;
  TrialFiles files;
};

// Freezes the process, and runs trials in copies of it. Its functions throw std::runtime_error, with the cause, if the
// system refuses something.
class TrialPool {
 public:
  // Runs in the copy, and never returns.
  using Body = std::function<void(const FrozenProcess&, const Plan&, const TrialFiles&)>;
  // Hears of each trial as it ends. False if those after it are not wanted.
  using Listener = std::function<bool(const Outcome&)>;

  explicit TrialPool(Body body) : body_(std::move(body)) {}

  // Up to `jobs` at a time. The results are in the plans' order, up to the first after which no more are wanted.
  std::vector<Result> run(std::span<const Plan> plans, size_t jobs, const Listener& listener);
  Result run_alone(const Plan& plan);

 private:
  pid_t start(const Plan& plan, TrialFiles& files);

  const Body body_;
  const FrozenProcess process_;
};

}  // namespace vm::explore

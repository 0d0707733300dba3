#include "replay/explore/trial_pool.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <map>
#include <stdexcept>

#include "base/format.hpp"
#include "base/os/open_descriptors.hpp"
#include "replay/explore/warm_up.hpp"

namespace vm::explore {
namespace {

// Whatever the program has started ends with it. Until the child is reaped, its number can be no other group's.
siginfo_t reap_next_child() {
  siginfo_t ended{};
  while (waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) != 0) {
    if (errno != EINTR) throw std::runtime_error(format("a process cannot be waited for: {}", std::strerror(errno)));
  }
  kill(-ended.si_pid, SIGKILL);
  waitpid(ended.si_pid, nullptr, 0);
  return ended;
}

// Native code has called exit(), or the process has crashed.
Outcome outcome_without_word(const siginfo_t& ended) {
  const int number = ended.si_status;
  if (ended.si_code != CLD_EXITED) {
    return {Ending::crash, 128 + number, "", format("signal {} ends the process: {}", number, strsignal(number))};
  }
  if (number == 0) return {};
  return {Ending::exit_status, number, "", exit_summary(number)};
}

}  // namespace

std::vector<Result> TrialPool::run(std::span<const Plan> plans, size_t jobs, const Listener& listener) {
  std::vector<Result> results(plans.size());
  std::map<pid_t, size_t> running;
  size_t wanted = plans.size();
  for (size_t next = 0; next < wanted || !running.empty();) {
    for (; next < wanted && running.size() < jobs; next++) running[start(plans[next], results[next].files)] = next;
    const siginfo_t ended = reap_next_child();
    const auto trial = running.extract(ended.si_pid);
    if (trial.empty() || trial.mapped() >= wanted) continue;
    auto& [outcome, files] = results[trial.mapped()];
    outcome = Outcome::read_from(std::exchange(files.outcome, OpenFile())).value_or(outcome_without_word(ended));
    if (outcome.ending == Ending::broken) throw std::runtime_error(outcome.summary);
    warm_up(std::exchange(outcome.work, {}));
    if (listener(outcome)) continue;
    wanted = trial.mapped() + 1;
    for (const auto& [process, index] : running) {
      if (index >= wanted) kill(process, SIGKILL);
    }
  }
  results.resize(wanted);
  return results;
}

Result TrialPool::run_alone(const Plan& plan) {
  return std::move(run({&plan, 1}, 1, [](const Outcome& /*outcome*/) { return true; }).front());
}

pid_t TrialPool::start(const Plan& plan, TrialFiles& files) {
  files.outcome = new_memory_file();
  if (plan.is_shown) {
    for (OpenFile* file : {&files.output, &files.errors, &files.recording}) *file = new_memory_file();
  }
  const pid_t child = process_.copy_in_own_group();
  if (child < 0) throw std::runtime_error(format("a process cannot be started: {}", std::strerror(errno)));
  if (child != 0) return child;
  try {
    body_(process_, plan, files);
  } catch (const std::exception& error) {
    Outcome{Ending::broken, 0, "", error.what()}.write_to(files.outcome);
  }
  _exit(1);
}

}  // namespace vm::explore

#include "heap/shared_work.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <catch2/catch.hpp>
#include <numeric>
#include <thread>
#include <vector>

#include "heap/small_heap.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

// Task n leads to tasks 2n and 2n + 1.
struct TreeTracer {
  bool run(size_t effort, bool is_alone) {
    // Once it has left a parcel, the leader lets a helper begin.
    while (is_leader && !is_alone && !has_helper_run) std::this_thread::yield();
    if (!is_leader) has_helper_run = true;
    for (; effort != 0 && !stack.empty(); effort--) {
      const size_t task = stack.pop();
      runs[task]++;
      for (size_t next = 2 * task; next < std::min(2 * task + 2, runs.size()); next++) stack.push(next);
    }
    return !stack.empty();
  }
  static bool has_common_work() { return false; }

  std::vector<int>& runs;
  std::atomic<bool>& has_helper_run;
  bool is_leader;
  WorkStack<size_t> stack = {};
};

// Returns how many helpers have been started.
size_t trace_tree(size_t size, int32_t limit) {
  SmallHeap::emptied().settings.options.gc_threads = limit;
  Workers workers;
  std::vector<int> runs(size + 1);
  std::atomic<bool> has_helper_run = false;
  SharedWork<size_t> work(workers, true, [&] {
    TreeTracer helper{runs, has_helper_run, false};
    work.join(helper);
  });
  TreeTracer leader{runs, has_helper_run, true};
  leader.stack.push(1);
  work.lead(leader);
  CHECK(static_cast<size_t>(std::ranges::count(runs, 1)) == size);
  CHECK(has_helper_run == (workers.started() != 0));
  return workers.started();
}

TEST_CASE("a long trace is shared within the limit, and each task is done once", "[workers]") {
  const int32_t limit = GENERATE(2, 3, 16);
  const size_t helpers = trace_tree(300'000, limit);
  CHECK(helpers >= 1);
  CHECK(helpers < static_cast<size_t>(limit));
}

TEST_CASE("no helper is started for a short trace, or with a limit of one", "[workers]") {
  CHECK(trace_tree(1000, 16) == 0);
  CHECK(trace_tree(100'000, 1) == 0);
}

TEST_CASE("the leader does all the work if the system refuses it a helper") {
  SmallHeap::emptied().settings.options.gc_threads = 8;
  constexpr int cannot_limit = 77;
  const pid_t child = fork();
  if (child == 0) {
    // The limit does not bind root.
    constexpr uid_t nobody = 65534;
    constexpr rlimit no_threads{};
    if (setrlimit(RLIMIT_NPROC, &no_threads) != 0 || (getuid() == 0 && setuid(nobody) != 0)) _exit(cannot_limit);
    Workers workers;
    std::vector<int> runs(100'001);
    std::atomic<bool> waits_for_none = true;
    SharedWork<size_t> work(workers, true, [] { _exit(1); });
    TreeTracer leader{runs, waits_for_none, true};
    leader.stack.push(1);
    work.lead(leader);
    workers.for_each_index(runs.size(), 1, [&](size_t task) { runs[task]++; });
    _exit(std::ranges::count(runs, 2) == 100'000 && workers.started() == 0 ? 0 : 1);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  if (WEXITSTATUS(status) == cannot_limit) return skip("the number of threads cannot be limited here");
  CHECK(status == 0);
}

TEST_CASE("a stack that is split loses no task, and both parts keep their order", "[workers]") {
  const size_t size = GENERATE(2, 3, 65, 1000, 20'000);
  WorkStack<size_t> stack;
  for (size_t task = 0; task < size; task++) stack.push(task);
  const std::vector<size_t> given = stack.split();
  std::vector<size_t> kept(stack.size());
  for (size_t i = kept.size(); i-- != 0;) kept[i] = stack.pop();
  CHECK_FALSE((given.empty() || kept.empty()));
  std::vector<size_t> merged;
  std::ranges::merge(given, kept, std::back_inserter(merged));
  std::vector<size_t> all(size);
  std::iota(all.begin(), all.end(), 0);
  CHECK((merged == all));
}

}  // namespace
}  // namespace vm::test

#include "opto/compile_queue.hpp"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <list>

#include "base/immortal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"
#include "heap/roots.hpp"
#include "object/klass.hpp"
#include "opto/compilation.hpp"
#include "opto/compiler.hpp"
#include "opto/method_history.hpp"

namespace vm::opto {
namespace {

// The passes recurse along the graph, whose size is bounded. Only what they touch costs memory.
constexpr size_t compiler_stack_size = 64 * megabyte;

struct Task {
  Task(Method& wanted, const LoopEntry* entry) : method(wanted) {
    keep(wanted.holder());
    if (entry == nullptr) return;
    loop_entry = *entry;
    for (const Klass* klass : entry->classes) keep(klass);
  }
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task() { std::ranges::for_each(roots, delete_global_root); }

  void keep(const Klass* klass) {
    if (klass != nullptr && !klass->loader_data().is_pinned()) roots.push_back(new_global_root(klass->mirror()));
  }
  std::optional<uint32_t> loop_bci() const { return loop_entry ? std::optional(loop_entry->bci) : std::nullopt; }

  Method& method;
  std::optional<LoopEntry> loop_entry;
  std::vector<Ref*> roots;
  uint32_t requests = 0;
};

// Under compiler_mutex(). A thread that waits here is safe, and lets go of the mutex before it runs again.
class CompileQueue {
 public:
  void add(Method& method, const LoopEntry* loop_entry, bool waits) {
    const auto bci = loop_entry != nullptr ? std::optional(loop_entry->bci) : std::nullopt;
    const auto is_wanted = [&](const Task& task) { return &task.method == &method && task.loop_bci() == bci; };
    {
      const std::lock_guard lock(compiler_mutex());
      MethodHistory& history = MethodHistory::of(method);
      if (!history.may_compile(bci)) return;
      if (!has_thread_ && !start_thread()) return history.refuse(nullptr, "the compiler's thread could not be started");
      const auto known = std::ranges::find_if(tasks_, is_wanted);
      (known != tasks_.end() ? *known : tasks_.emplace_back(method, loop_entry)).requests++;
    }
    has_work_.notify_one();
    if (!waits) return;
    const SafeRegion safe;
    std::unique_lock lock(compiler_mutex());
    has_finished_.wait(lock, [&] { return std::ranges::none_of(tasks_, is_wanted); });
  }

  std::chrono::nanoseconds time_spent{};

 private:
  // It has no java.lang.Thread, so the program never sees it.
  bool start_thread() {
    Thread* thread = Thread::create_for_vm();
    const auto body = [](void* own) -> void* {
      pthread_setname_np(pthread_self(), "compiler");
      static_cast<Thread*>(own)->attach();
      for (;;) immortal<CompileQueue>().serve_one();
    };
    has_thread_ = start_native_thread(compiler_stack_size, body, thread) == 0;
    if (!has_thread_) Thread::destroy(thread);
    return has_thread_;
  }

  std::list<Task>::iterator hottest_task() {
    const SafeRegion safe;
    std::unique_lock lock(compiler_mutex());
    has_work_.wait(lock, [&] { return !tasks_.empty(); });
    return std::ranges::max_element(tasks_, {}, &Task::requests);
  }

  void serve_one() {
    const auto task = hottest_task();
    const auto start = std::chrono::steady_clock::now();
    for (Method* linker : compile(task->method, task->loop_entry ? &*task->loop_entry : nullptr)) {
      const UnfailingAllocation unfailing("while a method was queued for the compiler");
      add(*linker, nullptr, false);
    }
    const std::lock_guard lock(compiler_mutex());
    if (!options().deterministic) time_spent += std::chrono::steady_clock::now() - start;
    tasks_.erase(task);
    has_finished_.notify_all();
  }

  std::list<Task> tasks_;  // With the one that is being compiled.
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  bool has_thread_ = false;
};

}  // namespace

// A deterministic run must not depend on when code arrives, since compiled frames let objects die sooner.
// Nor may a program end before the code that the user wants to see is there.
bool waits_for_code() {
  const CompilerOptions& wishes = options().compiler;
  if (!wishes.printed_assembly.empty() || !wishes.dumped_graphs.empty()) return true;
  return wishes.is_blocking || wishes.is_eager || options().deterministic;
}

void request_compilation(Method& method, const LoopEntry* loop_entry) {
  immortal<CompileQueue>().add(method, loop_entry, waits_for_code());
}

}  // namespace vm::opto

std::chrono::nanoseconds vm::time_spent_compiling() {
  const std::lock_guard lock(opto::compiler_mutex());
  return immortal<opto::CompileQueue>().time_spent;
}

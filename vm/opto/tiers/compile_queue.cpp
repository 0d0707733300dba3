#include "opto/tiers/compile_queue.hpp"

#include <pthread.h>

#include <algorithm>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "heap/roots.hpp"
#include "object/klass.hpp"
#include "opto/compilation.hpp"
#include "opto/compiler.hpp"
#include "opto/tiers/method_history.hpp"

namespace vm::opto {
namespace {

// The passes recurse over the graph, whose size is bounded. Only the pages that they touch cost memory.
constexpr size_t compiler_stack_size = 64 * megabyte;

}  // namespace

// A program must not end before the code that the user wants to see has been made.
bool waits_for_code() {
  const CompilerOptions& wishes = options().compiler;
  if (!wishes.printed_assembly.empty() || !wishes.dumped_graphs.empty()) return true;
  return wishes.is_blocking || wishes.is_eager;
}

CompileQueue::Task::Task(Method& wanted, const LoopEntry* entry) : method(wanted), version(wanted.version().pin()) {
  keep(wanted.holder());
  if (entry == nullptr) return;
  loop_entry = *entry;
  for (const Klass* klass : entry->classes) keep(klass);
}

CompileQueue::Task::~Task() { std::ranges::for_each(roots, delete_global_root); }

void CompileQueue::Task::keep(const Klass* klass) {
  if (klass == nullptr || klass->loader_data().is_pinned()) return;
  roots.push_back(new_global_root(klass->mirror(), options().schedule.has_clock ? Strength::weak : Strength::strong));
}

bool CompileQueue::Task::has_lost_a_class() const {
  return std::ranges::any_of(roots, [](const Ref* cell) { return *cell == Ref::null; });
}

void CompileQueue::add(Method& method, const LoopEntry* loop_entry, bool waits) {
  const auto bci = loop_entry != nullptr ? std::optional(loop_entry->bci) : std::nullopt;
  const auto is_wanted = [&](const Task& task) { return &task.method == &method && task.loop_bci() == bci; };
  {
    const std::lock_guard lock(mutex_);
    MethodHistory& history = MethodHistory::of(method);
    if (!history.may_compile(bci)) return;
    if (!has_thread_ && !start_thread()) return history.refuse(nullptr, "the compiler's thread could not be started");
    // A new method may have the address of one that has been unloaded.
    const auto known = std::ranges::find_if(
        tasks_, [&](const Task& task) { return is_wanted(task) && !task.has_lost_a_class() && !task.is_moot; });
    (known != tasks_.end() ? *known : tasks_.emplace_back(method, loop_entry)).requests++;
  }
  has_work_.notify_one();
  if (!waits) return;
  const SafeRegion safe;
  std::unique_lock lock(mutex_);
  has_finished_.wait(lock, [&] { return std::ranges::none_of(tasks_, is_wanted); });
}

// The thread starts at the first request. It has no java.lang.Thread, so the program never sees it.
bool CompileQueue::start_thread() {
  Compiler::get().handles.prepare();
  const auto body = [](void* own) -> void* {
    pthread_setname_np(pthread_self(), "compiler");
    static_cast<Thread*>(own)->attach();
    Compiler::get().handles.attach();
    for (;;) Compiler::get().queue.serve_one();
  };
  has_thread_ = Thread::start_for_vm(compiler_stack_size, body);
  return has_thread_;
}

std::list<CompileQueue::Task>::iterator CompileQueue::hottest_task() {
  const SafeRegion safe;
  std::unique_lock lock(mutex_);
  has_work_.wait(lock, [&] { return !tasks_.empty(); });
  return std::ranges::max_element(tasks_, {}, [](const Task& task) { return std::pair(task.is_moot, task.requests); });
}

void CompileQueue::serve_one() {
  const auto task = hottest_task();
  const auto start = std::chrono::steady_clock::now();
  std::vector<Method*> linkers;
  if (!task->has_lost_a_class() && !task->is_moot)
    linkers = compile(++compilations_, task->method, task->loop_entry ? &*task->loop_entry : nullptr);
  for (Method* linker : linkers) {
    const UnfailingAllocation unfailing("while a method was queued for the compiler");
    add(*linker, nullptr, false);
  }
  const std::lock_guard lock(mutex_);
  if (!options().deterministic) time_spent_ += std::chrono::steady_clock::now() - start;
  tasks_.erase(task);
  has_finished_.notify_all();
}

void CompileQueue::forget_requests_for(const MethodSet& methods) {
  const std::lock_guard lock(mutex_);
  for (Task& task : tasks_) task.is_moot |= !task.has_lost_a_class() && methods.contains(&task.method.identity());
}

std::chrono::nanoseconds CompileQueue::time_spent() {
  const std::lock_guard lock(mutex_);
  return time_spent_;
}

}  // namespace vm::opto

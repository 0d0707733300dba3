#include "base/os/frozen_process.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <stdexcept>
#include <thread>
#include <utility>

#include "base/format.hpp"
#include "base/memory/memory.hpp"
#include "base/os/thread_activity.hpp"

namespace vm {

// It lies on the thread's own stack, in the handler's frame.
struct FrozenProcess::StoppedThread {
  StoppedThread* next = nullptr;
  pid_t id = gettid();
  void* thread_pointer = __builtin_thread_pointer();
  pid_t* id_word = nullptr;  // Where the C library keeps the id. The kernel clears it for pthread_join.
  volatile bool is_saved = false;
  alignas(16) std::array<char, 8 * kilobyte> first_stack;  // The new task's, until it has taken the context up.
  ucontext_t context;
};

namespace {

using StoppedThread = FrozenProcess::StoppedThread;

// Global, because the signal handler uses it.
std::atomic<StoppedThread*> latest_stopped_thread = nullptr;

int orphaning_signal() { return SIGRTMAX - 4; }

// Only a copy returns from here. That restores the registers, the signal mask and the stack for signals.
void stop_this_thread(int /*number*/) {
  const int error = errno;
  StoppedThread self;
  prctl(PR_GET_TID_ADDRESS, &self.id_word);
  getcontext(&self.context);
  if (!self.is_saved) {
    self.is_saved = true;
    while (!latest_stopped_thread.compare_exchange_weak(self.next, &self)) {
    }
    // The task is not needed again, and the system has only so many. Without the first one, /proc shows no memory.
    if (self.id == getpid()) {
      for (;;) pause();
    }
    syscall(SYS_set_tid_address, nullptr);
    syscall(SYS_exit, 0);
  }
  errno = error;
}

void end_own_group(int /*number*/) {
  kill(-getpid(), SIGKILL);
  raise(SIGKILL);
}

void handle_alone(int number, void (*handler)(int), struct sigaction* previous = nullptr) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(number, &action, previous);
}

pid_t revive(StoppedThread& thread) {
  constexpr int as_thread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SYSVSEM | CLONE_SIGHAND | CLONE_THREAD;
  const int flags = as_thread | CLONE_SETTLS | (thread.id_word ? CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID : 0);
  const auto go_on = [](void* context) { return setcontext(static_cast<ucontext_t*>(context)); };
  return clone(go_on, thread.first_stack.data() + thread.first_stack.size(), flags, &thread.context, thread.id_word,
               thread.thread_pointer, thread.id_word);
}

[[noreturn]] void refuse_blocked_thread() {
  throw std::runtime_error("one of its threads blocks signals, as those of an emulator or of native code may");
}

// It has been sent the signal. Null if the thread ends instead.
StoppedThread* await_stop_of(pid_t id) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  for (;;) {
    const bool is_gone = tgkill(getpid(), id, 0) != 0;
    for (StoppedThread* thread = latest_stopped_thread; thread != nullptr; thread = thread->next) {
      if (thread->id == id) return thread;
    }
    if (is_gone) return nullptr;
    if (std::chrono::steady_clock::now() > deadline) refuse_blocked_thread();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

}  // namespace

// One pass could miss a thread that was woken by another which then fell asleep.
void wait_until_other_threads_sleep() {
  for (int quiet_passes = 0; quiet_passes < 2;) {
    quiet_passes++;
    for (const pid_t id : numbers_in_folder("/proc/self/task")) {
      for (; id != gettid() && activity_of_thread(id) == ThreadActivity::working; quiet_passes = 0)
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      if (id != gettid() && quiet_passes == 2 && thread_blocks_signal(id, freezing_signal())) refuse_blocked_thread();
    }
  }
}

int freezing_signal() { return SIGRTMAX - 3; }

FrozenProcess::FrozenProcess() {
  latest_stopped_thread = nullptr;
  handle_alone(freezing_signal(), stop_this_thread);
  handle_alone(orphaning_signal(), end_own_group);
  for (const pid_t id : numbers_in_folder("/proc/self/task")) {
    if (id == gettid() || tgkill(getpid(), id, freezing_signal()) != 0) continue;
    if (StoppedThread* thread = await_stop_of(id)) threads_.push_back(thread);
  }
  files_ = open_descriptors();
  std::erase_if(files_, [](const OpenDescriptor& each) { return each.kind != OpenDescriptor::Kind::input_file; });

  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, orphaning_signal());
  for (size_t i = 0; i < plain_signals.size(); i++) {
    sigaction(plain_signals[i], nullptr, &handlers_[i]);
    // As under `nohup`. But children cannot be waited for while SIGCHLD is ignored.
    if (handlers_[i].sa_handler == SIG_IGN && plain_signals[i] != SIGCHLD) continue;
    handle_alone(plain_signals[i], SIG_DFL);
    sigaddset(&wanted, plain_signals[i]);
  }
  pthread_sigmask(SIG_UNBLOCK, &wanted, nullptr);
}

// Unlike fork(), _Fork() does not hand the other threads' stacks out again.
pid_t FrozenProcess::copy() const { return _Fork(); }

pid_t FrozenProcess::copy_in_own_group() const {
  const pid_t parent = getpid();
  const pid_t child = copy();
  if (child != 0) return child;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, orphaning_signal());
  if (getppid() != parent) end_own_group(0);
  return 0;
}

FrozenProcess::NewIds FrozenProcess::thaw() const {
  for (const OpenDescriptor& file : files_) reopen(file);
  for (size_t i = 0; i < plain_signals.size(); i++) sigaction(plain_signals[i], &handlers_[i], nullptr);

  // A new task inherits the mask, and its first stack has no room for a handler.
  sigset_t all;
  sigset_t own;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &own);
  std::vector<std::pair<pid_t, pid_t>> ids;
  ids.reserve(threads_.size());
  for (StoppedThread* thread : threads_) {
    const pid_t before = thread->id;
    const pid_t now = revive(*thread);
    if (now < 0) throw std::runtime_error(format("a thread cannot be started: {}", std::strerror(errno)));
    ids.emplace_back(before, now);
  }
  pthread_sigmask(SIG_SETMASK, &own, nullptr);
  return [ids = std::move(ids)](pid_t before) {
    const auto found = std::ranges::find(ids, before, &std::pair<pid_t, pid_t>::first);
    return found != ids.end() ? found->second : before;
  };
}

}  // namespace vm

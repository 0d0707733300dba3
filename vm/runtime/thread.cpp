#include "runtime/thread.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"
#include "heap/roots.hpp"
#include "runtime/crash_stack.hpp"
#include "runtime/frames.hpp"
#include "runtime/monitors.hpp"
#include "runtime/runtime.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/thread_fields.hpp"
#include "runtime/turns/turn_keeper.hpp"

namespace vm {
namespace {

// Room past the stack's limit, for the rest of a frame that passed the check and the arguments of the call that fails
// it.
constexpr size_t stack_margin = 4 * Thread::unchecked_frame_size + Thread::reserved_stack;
// Frames here are larger than compiled ones, on which programs size their -Xss.
constexpr size_t java_stack_factor = 2;
constexpr size_t smallest_stack = 128 * kilobyte;
constexpr size_t largest_stack = 2 * gigabyte - megabyte;  // For LockEntry::holder.
constexpr size_t usual_first_stack = 8 * megabyte;

struct NativeStack {
  uintptr_t lowest;
  size_t size;
};

NativeStack current_native_stack(size_t wanted) {
  void* lowest = nullptr;
  size_t size = 0;
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  if (gettid() != getpid()) return {reinterpret_cast<uintptr_t>(lowest), size};

  // The first thread's stack grows as far as `ulimit -s`, which may be all of memory.
  uintptr_t top = reinterpret_cast<uintptr_t>(lowest) + size;
  if (rlimit limit{}; size == 0 && getrlimit(RLIMIT_STACK, &limit) == 0) {
    // The C library could not read /proc. Some of the limit is spent above this frame.
    top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    size = limit.rlim_cur / 2;
  }
  size = std::min(size, std::max(wanted, usual_first_stack));
  return {top - size, size};
}

struct YoungFinder final : RootVisitor {
  explicit YoungFinder(RootVisitor& visitor) : next(visitor) {}

  void visit(Ref& cell) override {
    next.visit(cell);
    has_found = has_found || is_young(cell);
  }
  void keep_class(Klass* klass) override { next.keep_class(klass); }

  RootVisitor& next;
  bool has_found = false;
};

}  // namespace

Thread::Thread(size_t stack_size)
    : java_stack_(std::clamp(stack_size, smallest_stack, largest_stack) * java_stack_factor + stack_margin,
                  Usage::sparse) {
  compiled_frame_limit = stack_limit() - largest_inlined_frames - kilobyte;
  grow_lock_stack();
}

Thread* Thread::create(size_t stack_size) { return enlist(new Thread(stack_size), true); }

Thread* Thread::create_for_vm() { return enlist(new Thread(0), false); }

bool Thread::start_for_vm(size_t native_stack_size, void* (*body)(void* thread)) {
  Thread* thread = create_for_vm();
  if (start_native_thread(native_stack_size, body, thread) == 0) return true;
  destroy(thread);
  return false;
}

size_t Thread::roomy_stack_size(size_t recorded) { return 2 * std::max(recorded, smallest_stack); }

Thread* Thread::enlist(Thread* thread, bool runs_java) {
  ThreadList& list = Runtime::get().threads;
  const std::lock_guard lock(list.mutex);
  // The same threads, started in the same order, give the same hashes.
  if (runs_java) thread->hash_state_ = ++list.created * 0x9e3779b9U | 1;
  thread->arm_poll(list.is_stopping);
  list.threads.push_back(thread);
  if (!runs_java) return thread;
  thread->keeps_turn = options().recording.is_on();
  if (Runtime::get().turns != nullptr) Runtime::get().turns->add(*thread, current_ != nullptr);
  return thread;
}

void Thread::set_must_overflow(bool must) {
  must_overflow_ = must;
  arm_poll_again();
}

void Thread::set_observed(bool is_observed) {
  is_observed_ = is_observed;
  arm_poll_again();
}

void Thread::set_suspended(bool is_suspended) {
  Runtime::get().safepoint.set_suspended(*this, is_suspended);
  arm_poll_again();
}

void Thread::arm_poll_again() {
  const std::lock_guard lock(Runtime::get().threads.mutex);
  arm_poll(has_poll_actions_ || Runtime::get().threads.is_stopping);
}

void Thread::arm_poll(bool is_armed) {
  is_armed |= must_overflow_ || is_observed_ || is_suspended_;
  frame_limit = is_armed ? 0 : stack_limit();
  native_stack_limit = is_armed ? UINTPTR_MAX : native_limit_;
}

void Thread::attach() {
  prepare_crash_stack();
  current_ = this;
  handles.make_current();
  os_thread = pthread_self();
  {
    const auto [lowest, size] = current_native_stack(java_stack_.size() / java_stack_factor + native_stack_reserve);
    const std::lock_guard lock(Runtime::get().threads.mutex);
    native_limit_ = lowest + std::min(size / 2, native_stack_reserve / 2);
    arm_poll(frame_limit == 0);
  }
  if (takes_turns(*this)) return Runtime::get().turns->attach(TurnKeeper::of(*this));
  become_running();
}

void Thread::destroy(Thread* thread) {
  if (thread == current_) {
    while (thread->locks_top != thread->locks_begin) unlock_entry(thread->locks_top - 1);
    if (takes_turns(*thread)) vm_events().turn_ends.post(Leaving::ends);
    current_ = nullptr;
  }
  const auto unlist = [thread] {
    ThreadList& list = Runtime::get().threads;
    const std::lock_guard lock(list.mutex);
    std::erase(list.threads, thread);
    delete thread;
  };
  if (takes_turns(*thread)) return Runtime::get().turns->remove(TurnKeeper::of(*thread), unlist);
  unlist();
}

void Thread::for_each(const std::function<void(Thread&)>& visit) {
  ThreadList& list = Runtime::get().threads;
  const std::lock_guard lock(list.mutex);
  for (Thread* thread : list.threads) visit(*thread);
}

void Thread::with_thread_of(Handle thread_object, const std::function<void(Thread&)>& visit) {
  const std::lock_guard lock(Runtime::get().threads.mutex);
  if (Thread* thread = std::atomic_ref(thread_object->field<Thread*>(known::thread_eetop)).load()) visit(*thread);
}

void Thread::set_status(JavaStatus status) const {
  if (object == Ref::null) return;
  const HandleScope scope;
  if (const Handle fields = thread_fields(Handle::of_cell(&object))) {
    std::atomic_ref(fields->field<JavaStatus>(*known::thread_status)).store(status);
  }
}

void Thread::run_at_next_poll(std::function<void()> action) {
  const std::lock_guard lock(Runtime::get().threads.mutex);
  poll_actions_.push_back(std::move(action));
  has_poll_actions_ = true;
  arm_poll(true);
}

void Thread::run_poll_actions() {
  while (has_poll_actions_) {
    std::unique_lock lock(Runtime::get().threads.mutex);
    const std::function<void()> action = std::move(poll_actions_.front());
    poll_actions_.erase(poll_actions_.begin());
    has_poll_actions_ = !poll_actions_.empty();
    if (!has_poll_actions_ && !Runtime::get().threads.is_stopping) arm_poll(false);
    lock.unlock();
    action();
  }
}

void Thread::wake_for_interrupt() {
  sleep_event.signal();
  park_event.signal();
  monitor_event.signal();
  vm_events().thread_interrupted.post(*this);
}

bool Thread::is_interrupted() const {
  return object != Ref::null && std::atomic_ref(Object::at(object)->field<uint8_t>(known::thread_interrupted)) != 0;
}

bool Thread::take_interrupt() const {
  return is_interrupted() &&
         std::atomic_ref(Object::at(object)->field<uint8_t>(known::thread_interrupted)).exchange(0) != 0;
}

int32_t Thread::next_identity_hash() {
  do {
    hash_state_ ^= hash_state_ << 13;
    hash_state_ ^= hash_state_ >> 17;
    hash_state_ ^= hash_state_ << 5;
  } while (hash_state_ >> Mark::hash_shift == 0);
  return static_cast<int32_t>(hash_state_ >> Mark::hash_shift);
}

uintptr_t Thread::stack_limit() const { return reinterpret_cast<uintptr_t>(java_stack_.end()) - stack_margin; }

void Thread::grow_lock_stack() {
  const ptrdiff_t depth = locks_top - locks_begin;
  lock_storage_.resize(std::max<size_t>(16, 2 * lock_storage_.size()));
  locks_begin = lock_storage_.data() + 1;
  locks_top = locks_begin + depth;
  locks_end = lock_storage_.data() + lock_storage_.size();
}

bool Thread::visit_roots(RootVisitor& visitor) {
  visitor.visit(pending_exception);
  visitor.visit(object);
  visitor.visit(current_object);
  visitor.visit(mounted);
  visitor.visit(blocked_on);
  if (!visitor.wants_old() && holds_only_old_) return had_compiled_frames_;

  YoungFinder finder(visitor);
  std::for_each(handles.begin(), handles.top(), [&](Ref& cell) { finder.visit(cell); });
  for (LockEntry& entry : locks()) finder.visit(entry.object);
  had_compiled_frames_ = false;
  for (FrameIterator frames(StackView::whole(*this), FrameIterator::Unstarted::include); !frames.done();
       frames.next()) {
    frames->visit_roots(finder);
    had_compiled_frames_ |= frames->state == FrameState::compiled;
  }
  holds_only_old_ = !finder.has_found && this != current_;
  return false;
}

StatusScope::StatusScope(JavaStatus status)
    : time_(status == JavaStatus::blocked ? Thread::current().blocked_time : Thread::current().waited_time) {
  Thread::current().set_status(status);
  if (Runtime::get().threads.measures_wait_times.load(std::memory_order_relaxed)) time_.begin();
}

}  // namespace vm

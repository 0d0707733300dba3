#pragma once

#include <jni.h>

#include <atomic>
#include <cstddef>
#include <functional>
#include <vector>

#include "base/os/float_mode.hpp"
#include "object/attachment.hpp"
#include "object/handle.hpp"
#include "runtime/event.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/thread.hpp"

// A thread's JNIEnv and its local references.
namespace vm {

// A jobject is the address of a root: a cell of the thread's HandleArea, a global root, or an argument's slot.
inline Ref* cell_of(jobject object) { return reinterpret_cast<Ref*>(object); }
inline jobject jobject_at(const Ref* cell) { return reinterpret_cast<jobject>(const_cast<Ref*>(cell)); }
inline Ref ref_of(jobject object) { return object == nullptr ? Ref::null : *cell_of(object); }

// What the JDK layer keeps for each thread.
class JniThread : public Attachment {
 public:
  // The local references of one native call or one PushLocalFrame.
  struct LocalFrame {
    Ref* first_cell = nullptr;
    size_t first_free = 0;  // In `free_cells_`.
  };

  JniThread();
  static JniThread& of(Thread& thread) { return thread.jni.get<JniThread>(); }
  static JniThread& current() { return of(Thread::current()); }

  // Lasts until the innermost HandleScope or local frame ends.
  jobject new_local(Ref ref) {
    if (ref == Ref::null) return nullptr;
    if (free_cells_.size() == frame_.first_free) return jobject_at(HandleArea::current().push(ref));
    Ref* cell = free_cells_.back();
    free_cells_.pop_back();
    *cell = ref;
    return jobject_at(cell);
  }
  void delete_local(jobject object);
  void push_local_frame();
  void pop_local_frame();

  JNIEnv env;
  std::atomic<bool> is_suspended = false;  // By Thread.suspend.
  Event resumed;
  std::function<void()> body;  // Of an agent's thread.

 private:
  friend class NativeCall;

  const LocalFrame& first_frame_of_call() const;
  void forget_locals_of_call();

  LocalFrame frame_;
  std::vector<LocalFrame> outer_frames_;  // Those that PushLocalFrame covered.
  size_t first_outer_frame_ = 0;          // Earlier ones belong to another native call.
  std::vector<Ref*> free_cells_;
};

// Brackets a call from the VM out to C code that may use JNI. The thread is safe meanwhile, and the local references
// that the code makes last until the enclosing HandleScope ends. Pass handles as `jobject_at(handle.cell())`.
class NativeCall {
 public:
  [[gnu::always_inline]] explicit NativeCall(Thread& thread = Thread::current(), bool is_jdks = false)
      : thread_(thread), jni_(JniThread::of(thread)), frame_(jni_.frame_), first_outer_frame_(jni_.first_outer_frame_) {
    jni_.frame_ = {thread.handles.top(), jni_.free_cells_.size()};
    jni_.first_outer_frame_ = jni_.outer_frames_.size();
    if (takes_turns(thread)) [[unlikely]] {
      was_jdks_ = enter_in_turn(thread, is_jdks);
    } else {
      thread.become_safe();
    }
  }
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  [[gnu::always_inline]] ~NativeCall() {
    restore_java_float_mode();
    if (takes_turns(thread_)) [[unlikely]] {
      leave_in_turn(thread_, was_jdks_);
    } else {
      thread_.become_running();
    }
    if (jni_.free_cells_.size() != jni_.frame_.first_free || jni_.outer_frames_.size() != jni_.first_outer_frame_)
      jni_.forget_locals_of_call();
    jni_.frame_ = frame_;
    jni_.first_outer_frame_ = first_outer_frame_;
  }

  JNIEnv* env() const { return &jni_.env; }

 private:
  // The first returns whether the native code that the thread was in before is the JDK's.
  static bool enter_in_turn(Thread& thread, bool is_jdks);
  static void leave_in_turn(Thread& thread, bool was_jdks);

  Thread& thread_;
  JniThread& jni_;
  JniThread::LocalFrame frame_;
  size_t first_outer_frame_;
  bool was_jdks_ = false;
};

}  // namespace vm

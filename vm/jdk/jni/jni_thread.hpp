#pragma once

#include <jni.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>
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
    uint32_t free_cells = 0;  // How many of the last in `free_cells_` are its own.
    uint32_t depth = 0;       // How many of the last in `outer_frames_` belong to the same call.
  };

  JniThread();
  static JniThread& of(Thread& thread) { return thread.jni.get<JniThread>(); }
  static JniThread& current() { return of(Thread::current()); }

  // Lasts until the innermost HandleScope or local frame ends.
  jobject new_local(Ref ref) {
    if (ref == Ref::null) return nullptr;
    if (frame_->free_cells == 0) return jobject_at(HandleArea::current().push(ref));
    frame_->free_cells--;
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
  friend class LocalsOfCall;

  void forget_free_cells();
  void forget_locals_of_call();

  LocalFrame outside_calls_;
  LocalFrame* frame_ = &outside_calls_;   // The newest. Each call has its own room for it.
  std::vector<LocalFrame> outer_frames_;  // Those that PushLocalFrame covered.
  std::vector<Ref*> free_cells_;
};

// Gives a call of C code a local frame of its own. Its references last until the enclosing HandleScope ends.
class LocalsOfCall {
 public:
  LocalsOfCall(JniThread& jni, const Thread& thread)
      : jni_(jni), own_{thread.handles.top()}, outer_(std::exchange(jni.frame_, &own_)) {}
  LocalsOfCall(const LocalsOfCall&) = delete;
  LocalsOfCall& operator=(const LocalsOfCall&) = delete;
  [[gnu::always_inline]] ~LocalsOfCall() {
    if ((own_.free_cells | own_.depth) != 0) jni_.forget_locals_of_call();
    jni_.frame_ = outer_;
  }

  JNIEnv* env() const { return &jni_.env; }

 private:
  JniThread& jni_;
  JniThread::LocalFrame own_;
  JniThread::LocalFrame* outer_;
};

// Brackets a call from the VM out to C code that may use JNI. The thread is safe meanwhile. Pass handles as
// `jobject_at(handle.cell())`.
class NativeCall {
 public:
  explicit NativeCall(Thread& thread = Thread::current(), bool is_jdks = false)
      : thread_(thread), locals_(JniThread::of(thread), thread) {
    if (takes_turns(thread)) was_jdks_ = note_native_is_jdks(thread, is_jdks);
    enter_native(thread);
  }
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall() {
    restore_java_float_mode();
    leave_native(thread_);
    if (takes_turns(thread_)) note_native_is_jdks(thread_, was_jdks_);
  }

  JNIEnv* env() const { return locals_.env(); }

 private:
  Thread& thread_;
  LocalsOfCall locals_;
  bool was_jdks_ = false;
};

}  // namespace vm

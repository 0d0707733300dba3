#pragma once

#include <jni.h>

#include <atomic>
#include <cstddef>
#include <new>
#include <type_traits>
#include <vector>

#include "base/os/float_mode.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/thread.hpp"

// How C code calls the VM. A function that the JDK's libraries import is written:
//
//   extern "C" JNIEXPORT jobject JVM_InternString(JNIEnv*, jstring text) {
//     return in_vm([&] { return intern_string(handle_of(text)); });
//   }

namespace vm {

// A jobject is the address of a root: a cell of the thread's HandleArea, a global root, or an argument's slot.
inline Ref* cell_of(jobject object) { return reinterpret_cast<Ref*>(object); }
inline jobject jobject_at(const Ref* cell) { return reinterpret_cast<jobject>(const_cast<Ref*>(cell)); }
inline Ref ref_of(jobject object) { return object == nullptr ? Ref::null : *cell_of(object); }
// A copy, because a weak reference may be cleared while the handle is in use.
inline Handle handle_of(jobject object) { return Handle(ref_of(object)); }
// Throws NullPointerException.
inline Klass* klass_of(jobject mirror) { return Klass::of_mirror(require_non_null(handle_of(mirror))); }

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

 private:
  friend class NativeCall;

  LocalFrame frame_;
  std::vector<LocalFrame> outer_frames_;  // Those that PushLocalFrame covered.
  size_t first_outer_frame_ = 0;          // Earlier ones belong to another native call.
  std::vector<Ref*> free_cells_;
};

// Brackets a call from the VM out to C code that may use JNI. The thread is safe meanwhile, and the local references
// that the code makes last until the enclosing HandleScope ends. Pass handles as `jobject_at(handle.cell())`.
class NativeCall {
 public:
  explicit NativeCall(Thread& thread = Thread::current())
      : thread_(thread), jni_(JniThread::of(thread)), frame_(jni_.frame_), first_outer_frame_(jni_.first_outer_frame_) {
    jni_.frame_ = {thread.handles.top(), jni_.free_cells_.size()};
    jni_.first_outer_frame_ = jni_.outer_frames_.size();
    first_free_ = jni_.frame_.first_free;
    thread_.become_safe();
  }
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall() {
    restore_java_float_mode();
    thread_.become_running();
    jni_.free_cells_.resize(first_free_);
    jni_.outer_frames_.resize(jni_.first_outer_frame_);
    jni_.frame_ = frame_;
    jni_.first_outer_frame_ = first_outer_frame_;
  }

  JNIEnv* env() const { return &jni_.env; }

 private:
  Thread& thread_;
  JniThread& jni_;
  JniThread::LocalFrame frame_;
  size_t first_outer_frame_;
  size_t first_free_;
};

// Makes the thread running for a while. It may be so already.
class RunningScope {
 public:
  RunningScope() : thread_(Thread::current()), was_running_(thread_.is_running()) {
    if (!was_running_) thread_.become_running();
  }
  RunningScope(const RunningScope&) = delete;
  RunningScope& operator=(const RunningScope&) = delete;
  ~RunningScope() {
    if (!was_running_) thread_.become_safe();
  }

  Thread& thread() const { return thread_; }

 private:
  Thread& thread_;
  bool was_running_;
};

namespace detail {

// False if `body` left an exception pending. One that was pending before is set aside meanwhile.
template <typename Body>
bool run_guarded(Thread& thread, Body body) {
  const HandleScope scope;
  const Handle earlier(thread.pending_exception);
  thread.pending_exception = Ref::null;
  try {
    body();
    thread.pending_exception = earlier.ref();
    return true;
  } catch (const JavaException&) {
    return false;
  } catch (const std::bad_alloc&) {
    raise_native_out_of_memory();
    return false;
  }
}

}  // namespace detail

// Runs `body` with the thread running, inside a HandleScope, and returns its result: a Handle as a local reference,
// anything else as it is. If `body` throws, the exception stays pending and the result is zero.
template <typename Body>
auto in_vm(Body body) {
  using Result = decltype(body());
  const RunningScope running;
  if constexpr (std::is_void_v<Result>) {
    detail::run_guarded(running.thread(), body);
  } else if constexpr (std::is_same_v<Result, Handle>) {
    Ref result = Ref::null;
    detail::run_guarded(running.thread(), [&] { result = body().ref(); });
    return JniThread::of(running.thread()).new_local(result);
  } else {
    Result result{};
    detail::run_guarded(running.thread(), [&] { result = body(); });
    return result;
  }
}

// The same for a function that returns a status: JNI_ERR if `body` throws.
template <typename Body>
jint status_in_vm(Body body) {
  const RunningScope running;
  return detail::run_guarded(running.thread(), body) ? JNI_OK : JNI_ERR;
}

}  // namespace vm

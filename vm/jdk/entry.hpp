#pragma once

#include <jni.h>

#include <new>
#include <type_traits>

#include "jdk/jni/jni_thread.hpp"
#include "jdk/objects/mirrors.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/thread.hpp"

// How C code calls the VM. A function that the JDK's libraries import is written:
//
//   extern "C" JNIEXPORT jobject JVM_InternString(JNIEnv*, jstring text) {
//     return in_vm([&] { return intern_string(handle_of(text)); });
//   }

namespace vm {

// A copy, because a weak reference may be cleared while the handle is in use.
inline Handle handle_of(jobject object) { return Handle(ref_of(object)); }
// Throws NullPointerException.
inline Klass* klass_of(jobject mirror) { return klass_of(handle_of(mirror)); }

// Makes the thread running for a while. It may be so already.
class RunningScope {
 public:
  [[gnu::always_inline]] RunningScope() : thread_(Thread::current()), was_running_(thread_.is_running()) {
    if (!was_running_) leave_native(thread_);
  }
  RunningScope(const RunningScope&) = delete;
  RunningScope& operator=(const RunningScope&) = delete;
  [[gnu::always_inline]] ~RunningScope() {
    if (!was_running_) enter_native(thread_);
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

// java.lang.StackStreamFactory.AbstractStackWalker. The anchor is the address of a FrameIterator, which lasts for
// the upcall; the library checks that it is used only then, and only by this thread.
#include "base/format.hpp"
#include "jdk/entry.hpp"
#include "jdk/reflect/member_names.hpp"
#include "object/known_reflection.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

constexpr jlong fill_class_refs_only = 0x2;
constexpr jlong get_caller_class = 0x4;
constexpr jlong show_hidden_frames = 0x20;
constexpr jlong fill_live_stack_frames = 0x100;

bool belongs_to_walker(const Klass* holder) {
  return holder == known::StackWalker.get() || holder->is_subtype_of(known::AbstractStackWalker);
}

void fill_frame_info(Handle info, const Frame& frame) {
  describe_direct_call(info.get_ref(known::frame_info_member_name), frame.method);
  info.set<int32_t>(known::frame_info_bci, frame.bci());
}

// Returns the index after the last one filled.
jint fill_batch(FrameIterator& frame, jlong mode, jint count, jint start, Handle buffer) {
  if (start < 0 || count > require_non_null(buffer).length() - start) {
    throw_new(known::IllegalArgumentException, "not enough space in buffers");
  }
  const bool wants_caller = (mode & get_caller_class) != 0;
  const bool shows_hidden = (mode & show_hidden_frames) != 0 && !wants_caller;
  jint end = start;
  for (; !frame.done() && end - start < count; frame.next()) {
    const Method& method = *frame->method;
    if (!shows_hidden && method.is_hidden()) continue;
    if (wants_caller && end == start && method.is_caller_sensitive()) {
      throw_new(known::UnsupportedOperationException,
                format("StackWalker::getCallerClass called from @CallerSensitive '{}' method", method.to_string()));
    }
    const HandleScope scope;
    if ((mode & fill_class_refs_only) != 0) {
      buffer.set_element(end++, method.holder()->mirror());
    } else {
      fill_frame_info(require_non_null(buffer.element(end++)), *frame);
    }
  }
  return end;
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_CallStackWalk(JNIEnv*, jobject walker, jlong mode, jint skip, jint count, jint start,
                                    jobjectArray buffer) {
  return in_vm([&] {
    if ((mode & fill_live_stack_frames) != 0) {
      throw_new(known::UnsupportedOperationException, "this VM does not show a frame's locals through LiveStackFrame");
    }
    FrameIterator frame;
    while (!frame.done() && belongs_to_walker(frame->method->holder())) frame.next();
    for (jint skipped = 0; skipped < skip && !frame.done(); skipped++) frame.next();
    const jint end = fill_batch(frame, mode, count, start, handle_of(buffer));
    return call_java(known::do_stack_walk, {handle_of(walker), std::bit_cast<jlong>(&frame), skip, count, start, end})
        .handle();
  });
}

JNIEXPORT jint JVM_MoreStackWalk(JNIEnv*, jobject, jlong mode, jlong anchor, jint count, jint start,
                                 jobjectArray buffer) {
  return in_vm(
      [&] { return fill_batch(*std::bit_cast<FrameIterator*>(anchor), mode, count, start, handle_of(buffer)); });
}

}  // extern "C"
}  // namespace vm

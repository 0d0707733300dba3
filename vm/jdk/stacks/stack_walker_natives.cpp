// java.lang.StackStreamFactory.AbstractStackWalker. The anchor is the address of a Walk, which lasts for
// the upcall; the library checks that it is used only then, and only by this thread.
#include "base/format.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/entry.hpp"
#include "jdk/invoke/member_names.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/stacks/stack_traces.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "loader/dynamic_linking.hpp"
#include "object/known_continuations.hpp"
#include "object/known_releases.hpp"
#include "runtime/backtrace.hpp"
#include "runtime/continuations/frozen_stack.hpp"
#include "runtime/continuations/thread_stack.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

constexpr jlong fill_class_refs_only = 0x2;
constexpr jlong get_caller_class = 0x4;
constexpr jlong show_hidden_frames = 0x20;
constexpr jlong fill_live_stack_frames = 0x100;

struct Walk {
  explicit Walk(const StackView& stack) : frame(stack) {}

  void next() {
    frame.next();
    depth++;
  }

  FrameIterator frame;
  int32_t depth = 0;
  std::vector<HeldMonitor> monitors;  // Only for live frames.
};

void describe_monitors(const Walk& walk, Handle info) {
  std::vector<Handle> held;
  for (const HeldMonitor& monitor : walk.monitors) {
    if (monitor.depth == walk.depth) held.insert(held.begin(), monitor.object);
  }
  if (!held.empty()) info.set_ref(known::live_frame_monitors, new_array_with(known::Object, held));
}

bool belongs_to_walker(const Klass* holder) {
  return holder == known::StackWalker.get() || holder->is_subtype_of(known::AbstractStackWalker);
}

void describe_frame(const Frame& frame, bool is_class_only, Handle buffer, jint index) {
  const Handle mirror = frame.method->holder()->mirror();
  if (is_class_only && !known::frame_info_has_flags) return buffer.set_element(index, mirror);
  const Handle info = require_non_null(buffer.element(index));
  if (known::frame_info_has_flags) {
    info.set_ref(*known::frame_info_member,
                 is_class_only ? mirror : new_resolved_method_name(frame.method->identity()));
    info.set(known::frame_info_flags, info.get<int32_t>(known::frame_info_flags) | frame_flags_of(*frame.method));
  } else {
    describe_direct_call(info.get_ref(*known::frame_info_member), &frame.method->identity());
  }
  if (is_class_only) return;
  info.set<int32_t>(known::frame_info_bci, frame.bci());
  info.set(known::frame_info_version, frame.method->version().number());
}

// Returns the index after the last one filled.
jint fill_batch(Walk& walk, jlong mode, jint count, jint start, Handle buffer) {
  if (start < 0 || count > require_non_null(buffer).length() - start) {
    throw_new(known::IllegalArgumentException, "not enough space in buffers");
  }
  const bool wants_caller = (mode & get_caller_class) != 0;
  const bool shows_hidden = (mode & show_hidden_frames) != 0 && !wants_caller;
  jint end = start;
  for (const FrameIterator& frame = walk.frame; !frame.done() && end - start < count; walk.next()) {
    const Method& method = *frame->method;
    if (!shows_hidden && is_left_out_of_traces(method)) continue;
    if (wants_caller && end == start && method.is_caller_sensitive()) {
      throw_new(known::UnsupportedOperationException,
                format("StackWalker::getCallerClass called from @CallerSensitive '{}' method", method.to_string()));
    }
    const HandleScope scope;
    if (!walk.monitors.empty()) describe_monitors(walk, buffer.element(end));
    describe_frame(*frame, (mode & fill_class_refs_only) != 0, buffer, end++);
  }
  return end;
}

Handle walk_over(const StackView& stack, Handle walker, jlong mode, jint skip, jint count, jint start, Handle buffer) {
  Walk walk(stack);
  while (!walk.frame.done() && belongs_to_walker(walk.frame->method->holder())) walk.next();
  // The library's one user of live frames asks only for their monitors.
  if ((mode & fill_live_stack_frames) != 0) {
    if (walk.frame.done() || walk.frame->method->holder()->name() != known::PinnedThreadPrinter.name())
      throw_new(known::UnsupportedOperationException, "this VM does not show a frame's locals through LiveStackFrame");
    walk.monitors = held_monitors(stack);
  }
  for (jint skipped = 0; skipped < skip && !walk.frame.done(); skipped++) walk.next();
  const jint end = fill_batch(walk, mode, count, start, buffer);
  const jint batch = known::frame_info_has_flags ? end - start : count;
  return call_java(known::do_stack_walk, {walker, std::bit_cast<jlong>(&walk), skip, batch, start, end}).handle();
}

Handle walk(Handle walker, jlong mode, jint skip, jint count, jint start, Handle buffer) {
  return walk_over(StackView::of(Thread::current()), walker, mode, skip, count, start, buffer);
}

jint walk_on(Handle /*walker*/, jlong mode, jlong anchor, jint count, jint start, Handle buffer) {
  return fill_batch(*std::bit_cast<Walk*>(anchor), mode, count, start, buffer);
}

// A walk of this thread ends with the nearest continuation of that scope, or with its virtual thread.
StackView running_frames_in(Ref scope) {
  const Thread& thread = Thread::current();
  StackView stack = StackView::whole(thread);
  for (const ContinuationEntry* entry = thread.continuation; entry != nullptr; entry = entry->outer) {
    if (entry->is_virtual_thread) return StackView::of(thread);
    if (entry->continuation.get<Ref>(known::continuation_scope) != scope) continue;
    stack.last = entry->record;
    break;
  }
  return stack;
}

// With a continuation, the walk is of that and of those around it that have left too.
Handle walk_in_scope(Handle walker, jlong mode, jint skip, Ref scope, Ref continuation, jint count, jint start,
                     Handle buffer) {
  if (continuation == Ref::null) return walk_over(running_frames_in(scope), walker, mode, skip, count, start, buffer);
  std::vector<Ref> nested;
  for (Ref each = continuation; each != Ref::null && FrozenStack::has_frames(each);) {
    nested.push_back(Object::at(each)->field<Ref>(known::continuation_tail));
    if (Object::at(each)->field<Ref>(known::continuation_scope) == scope) break;
    each = Object::at(each)->field<Ref>(known::continuation_parent);
  }
  // The program may run them meanwhile, and then nothing else keeps the copy's classes and code.
  for (const Ref tail : nested) {
    for (Ref chunk = tail; chunk != Ref::null; chunk = FrozenStack(chunk).parent()) {
      for (const Ref object : FrozenStack(chunk).references()) HandleArea::current().push(object);
    }
  }
  const FrozenFrames frames(nested);
  return walk_over(frames.view(), walker, mode, skip, count, start, buffer);
}

// A walk already goes on into the outer continuations.
void walk_into(Handle /*walker*/, jlong /*anchor*/, Ref /*buffer*/, Ref /*continuation*/) {}

// The forms of later releases take the buffer's size in place of a count. The second returns a count, not an index.
Handle walk_to_size(Handle walker, jint mode, jint skip, Ref scope, Ref continuation, jint size, jint start,
                    Handle buffer) {
  return walk_in_scope(walker, mode, skip, scope, continuation, size - start, start, buffer);
}

jint walk_on_to_size(Handle walker, jint mode, jlong anchor, jint /*last_count*/, jint size, jint start,
                     Handle buffer) {
  return walk_on(walker, mode, anchor, size - start, start, buffer) - start;
}

constexpr const char* stack_walker = "java/lang/StackStreamFactory$AbstractStackWalker";

// clang-format off
constexpr Builtin stack_walker_table[] = {
    {stack_walker, "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", builtin<walk>},
    {stack_walker, "callStackWalk", "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;", builtin<walk_in_scope>},
    {stack_walker, "callStackWalk", "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;", builtin<walk_to_size>},
    {stack_walker, "setContinuation", nullptr, builtin<walk_into>},
    {stack_walker, "fetchStackFrames", "(JJII[Ljava/lang/Object;)I", builtin<walk_on>},
    {stack_walker, "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", builtin<walk_on_to_size>},
};
// clang-format on

}  // namespace

std::span<const Builtin> stack_walker_builtins() { return stack_walker_table; }

Method* method_of_frame_info(Handle info) {
  const Handle member = info.get_ref(*known::frame_info_member);
  Method* method = member && known::frame_info_has_flags
                       ? from_low<Method>(member.get<LowAddress>(known::resolved_method_vmtarget))
                       : method_of_member_name(member);
  if (method == nullptr) throw_new(known::InternalError, "this StackFrameInfo describes no frame");
  return method;
}

extern "C" JNIEXPORT void JVM_ExpandStackFrameInfo(JNIEnv*, jobject frame_info) {
  in_vm([&] {
    const Handle info = handle_of(frame_info);
    const Method* method = method_of_frame_info(info);
    info.set_ref(known::frame_info_name, intern_string(method->name().view()));
    if (!info.get_ref(known::frame_info_type)) {
      info.set_ref(known::frame_info_type, intern_string(method->descriptor().view()));
    }
  });
}

}  // namespace vm

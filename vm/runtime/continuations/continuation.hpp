#pragma once

#include <csetjmp>
#include <cstdint>
#include <functional>
#include <memory>

#include "object/attachment.hpp"
#include "runtime/thread.hpp"

// jdk.internal.vm.Continuation. One runs on the stacks of the thread that enters it, as a call from C++. To *leave*, it
// copies its frames into the heap and jumps back to that call. Entering it again, on any thread, copies them back.
namespace vm {

struct Waiter;

// What higher layers keep with a continuation, from their first use until it is done.
struct ContinuationData {
  // For the thread that is running it.
  static ContinuationData& of(Handle continuation);
  // For any other. The data stay meanwhile, so `visit` must not allocate objects. False if it is done.
  static bool with(Handle continuation, const std::function<void(ContinuationData&)>& visit);

  AttachmentSlot trace_data;  // These are as in a Thread.
  AttachmentSlot debug_data;
  AttachmentSlot agent_data;
};

// A continuation that is running.
struct ContinuationEntry {
  Handle continuation;
  bool is_virtual_thread;
  ContinuationEntry* outer;
  size_t outer_locks;                   // How many entries of the lock stack are not its own.
  Slot* base = nullptr;                 // Its first slot of the Java stack.
  const EntryRecord* record = nullptr;  // Of the call that it runs in.
  uint32_t critical_sections = 0;       // Continuation.pin()
  Waiter* waiter = nullptr;             // What it has left for, or has waited for until now.
  // A deep stack is frozen in pieces, and each is thawed only as the one above it returns.
  bool has_older_pieces = false;
  Slot returned = 0;                                 // What that one has given.
  mutable std::unique_ptr<Attachment> older_frames;  // See older_frames_of().
  sigjmp_buf exit;
};

// Why a continuation cannot leave. The numbers are the library's.
enum class Pinned : int32_t { no = 0, critical_section = 2, native = 3, monitor = 4 };

// Runs it until it leaves or is done. Leaves an exception pending.
void enter_continuation(Handle continuation, bool has_started, bool is_virtual_thread);
// For Continuation.doYield. Returns only if the continuation is pinned. Throws OutOfMemoryError.
Pinned yield_continuation();

// Why the continuations that the thread is running, up to and with that one, could not leave.
Pinned pinned_reason(const Thread& thread, const ContinuationEntry& outermost);

// The two halves of leaving the innermost continuation. The first throws OutOfMemoryError, and then has changed
// nothing. The second jumps like longjmp, so the C++ frames in between must own nothing but handles.
void freeze_continuation(Thread& thread, const void* resume_code = nullptr, Waiter* waiter = nullptr);
[[noreturn]] void leave_continuation(Thread& thread);

// For CallStub::resume, which has made room on the native stack. The first puts the frames back and anchors the top
// one, and returns the `resume_code` that they were frozen with. The second completes what that frame was waiting for,
// and may throw. Under an older piece, the top frame is one that is `entering`, and has the newer piece's result.
const void* thaw_continuation(Thread& thread, Slot* native_room);
void finish_resuming(Thread& thread);

}  // namespace vm

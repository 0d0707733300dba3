#pragma once

#include "object/known.hpp"

// The library's continuations, and the virtual threads that run in them.
namespace vm::known {

// clang-format off
inline constinit KnownClass Continuation{"jdk/internal/vm/Continuation"};
inline constinit KnownField continuation_scope{Continuation, "scope"};
inline constinit KnownField continuation_target{Continuation, "target"};
inline constinit KnownField continuation_tail{Continuation, "tail"};
inline constinit KnownField continuation_child{Continuation, "child"};
inline constinit KnownField continuation_parent{Continuation, "parent"};
inline constinit KnownField continuation_data{Continuation, "<data>"};  // A ContinuationData*.
inline constinit KnownField continuation_freezes{Continuation, "<freezes>"};
inline constinit KnownMethod continuation_enter{Continuation, "enter", "(Ljdk/internal/vm/Continuation;Z)V"};

inline constinit KnownClass StackChunk{"jdk/internal/vm/StackChunk"};
inline constinit KnownField chunk_parent{StackChunk, "parent"};
inline constinit KnownField chunk_has_frames{StackChunk, "sp"};  // 0 or -1, which the isEmpty() of every update tells apart.
inline constinit KnownField chunk_words{StackChunk, "<words>"};
inline constinit KnownField chunk_references{StackChunk, "<references>"};

inline constinit KnownClass VirtualThread{"java/lang/VirtualThread"};
inline constinit KnownField virtual_thread_state{VirtualThread, "state"};
inline constinit KnownField virtual_thread_continuation{VirtualThread, "cont"};
inline constinit KnownField virtual_thread_carrier{VirtualThread, "carrierThread"};
// These four are only in the releases whose monitors do not pin.
inline constinit KnownField virtual_thread_timeout{VirtualThread, "timeout"};
inline constinit KnownField virtual_thread_notified{VirtualThread, "notified"};
inline constinit KnownField virtual_thread_is_listed{VirtualThread, "onWaitingList"};
inline constinit KnownField virtual_thread_next{VirtualThread, "next"};

// JDK 21 says with these where a thread is pinned.
inline constinit KnownClass PinnedThreadPrinter{"java/lang/PinnedThreadPrinter"};
inline constinit KnownClass LiveStackFrameInfo{"java/lang/LiveStackFrameInfo"};
inline constinit KnownField live_frame_monitors{LiveStackFrameInfo, "monitors"};

// What the library makes in its place if the VM offers no continuations.
inline constinit KnownClass BoundVirtualThread{"java/lang/ThreadBuilders$BoundVirtualThread"};
// clang-format on

}  // namespace vm::known

#pragma once

#include <optional>

#include "interp/stream.hpp"

// A frame must leave its stream for the method's resumable one if the stream is stale, or if the FrameObserver wants to
// see its steps. One that is calling is moved while the world is stopped. Any other moves itself, as the slow path in
// which it stood still returns.
namespace vm {

// For a frame of the current thread.
bool must_leave(const Stream& stream);

// The thread is stopped, or is the current one.
void move_calling_frames(const Thread& thread);
// Those of every thread, while the world is stopped. Frozen ones follow when they are thawed.
void move_all_calling_frames();

enum class GoesOn : bool { before, after };  // Its current bytecode.

// For the top frame, at the end of a slow path. `result` is what a bytecode that has run pushes.
void move_frame_if_due(GoesOn where, std::optional<Slot> result = {});

// Makes generated code go on at the anchor when the slow path returns. That way already exists for an exception, so
// this leaves one pending that unwinding takes back. No safepoint may come first.
void divert(Thread& thread, FrameAnchor anchor);
bool take_diversion(Thread& thread);

// Releases the top frame's locks, and diverts it to return that value.
void return_early(Thread& thread, Slot result);

}  // namespace vm

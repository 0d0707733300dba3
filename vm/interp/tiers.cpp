// What the interpreter does when a profiling stream finds a method or a loop hot. It asks the compiler for code, and
// moves the frame there if there is some. If there is no compiler, or it has given the method up, the frame moves to a
// stream that does not profile.
#include "interp/tiers.hpp"

#include "interp/frame_moves.hpp"
#include "interp/interpreter.hpp"
#include "interp/slow_paths.hpp"
#include "interp/translation.hpp"

namespace vm::slow_path {

// At the start of a method, when its countdown of calls has run out.
void hot_method() {
  guarded([] {
    LowAddress& position = Thread::current().anchor.position;
    const Stream& stream = Stream::holding(position);
    Translation& translation = Translation::of(stream.method());
    Profile& profile = *translation.profile();
    HotCodeHandler* compiler = Interpreter::get().hot_code_handler;
    if (!translation.is_profiling()) {
      position = translation.stream_after(&stream).address_of(0);
    } else if (const LowAddress compiled = compiler->on_hot_method(stream.method(), profile)) {
      position = compiled;
    } else {
      // The frame resumes at the countdown, which would count this call twice.
      profile.counts().calls_left++;
    }
    // The thread may have waited for the compiler.
    if (must_leave(stream)) position = translation.resumable_stream().address_of(0);
  });
}

// At a loop header, when the method's countdown of rounds has run out. Entering compiled code here is on-stack
// replacement, which is not done inside a jsr subroutine.
void hot_loop() {
  constexpr int32_t rounds_before_asking_again = 256;
  guarded([] {
    FrameAnchor& anchor = Thread::current().anchor;
    const Stream& stream = Stream::holding(anchor.position);
    Translation& translation = Translation::of(stream.method());
    const Place place = stream.site_at(anchor.position, FrameState::label).place;
    Profile& profile = *translation.profile();
    HotCodeHandler* compiler = Interpreter::get().hot_code_handler;
    // A frame that cannot move must not come back here at every round.
    profile.counts().rounds_left = rounds_before_asking_again;
    if (!translation.is_profiling()) {
      anchor.position = translation.stream_after(&stream).label_address(place).value_or(anchor.position);
    } else if (place.copy == 0) {
      if (const LowAddress compiled = compiler->on_hot_loop(stream.method(), profile, place.bci, anchor.frame)) {
        anchor.position = compiled;
        return;
      }
    }
    move_frame_if_due(GoesOn::before);
  });
}

}  // namespace vm::slow_path

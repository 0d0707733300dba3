#include "opto/tiers/code_lifetime.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "interp/interpreter.hpp"
#include "opto/code/frame_roots.hpp"
#include "runtime/frames.hpp"

namespace vm::opto {

// A constructor that may run on an object with a finalizer counts as overridden, so one assumption serves for both.
void CodeLifetime::invalidate(Assumption broken, Method& method) {
  if (broken != Assumption::not_overridden) return;
  stop_the_world([&] {
    const auto assumes = [&](const CompiledMethod& code) {
      return std::ranges::count(code.final_methods, &method) != 0;
    };
    const std::lock_guard lock(histories_.mutex);
    histories_.for_each_with_code([&](MethodHistory& history) {
      for (const auto& code : history.all_code()) {
        if (assumes(*code)) history.retire(*code, format("a class overrides {}", name_of_code(method, nullptr)));
      }
    });
    Thread::for_each([&](const Thread& thread) {
      for (FrameIterator frame(thread); !frame.done(); frame.next()) {
        if (frame->state != FrameState::compiled) continue;
        const CompiledMethod& code = CompiledMethod::of_frame(frame->return_slot);
        if (assumes(code)) code.mark_for_deoptimization(frame->return_slot);
      }
    });
    method.forget_assumed_final();
  });
}

void CodeLifetime::update_weak_roots(bool /*young_only*/, const WeakUpdate& update) {
  if (options().schedule.has_clock) update_compiled_frames(update);
}

void CodeLifetime::after_collection() {
  const std::lock_guard lock(histories_.mutex);
  histories_.for_each_with_code(&MethodHistory::free_dead_code);
}

}  // namespace vm::opto

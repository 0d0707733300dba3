#include "opto/tiers/code_lifetime.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "interp/interpreter.hpp"
#include "opto/code/frame_roots.hpp"
#include "opto/compiler.hpp"
#include "runtime/frames.hpp"
#include "runtime/runtime.hpp"

namespace vm::opto {

// A constructor that may run on an object with a finalizer counts as overridden, so one assumption serves for both.
void CodeLifetime::invalidate(Assumption broken, Method& method) {
  if (broken != Assumption::not_overridden) return;
  stop_the_world([&] {
    discard([&](const CompiledMethod& code) { return std::ranges::count(code.final_methods, &method) != 0; },
            format("a class overrides {}", name_of_code(method, nullptr)));
    method.forget_assumed_final();
  });
}

void CodeLifetime::give_up_bodies(const MethodSet& methods) {
  const auto has_one = [&](const CompiledMethod& code) {
    return std::ranges::any_of(code.methods, [&](const Method* method) { return methods.contains(method); });
  };
  if (methods.empty()) return;
  Compiler::get().queue.forget_requests_for(methods);
  discard(has_one, "an agent or the debugger has changed a method in it");
}

void CodeLifetime::discard(const std::function<bool(const CompiledMethod&)>& is_chosen, std::string_view reason) {
  const std::lock_guard lock(histories_.mutex);
  histories_.for_each_with_code([&](MethodHistory& history) {
    for (const auto& code : history.all_code()) {
      if (!is_chosen(*code)) continue;
      history.retire(*code, reason);
      code->is_discarded = true;
    }
  });
  Runtime::get().frame_changes++;
  Thread::for_each([&](const Thread& thread) {
    for (FrameIterator frame(StackView::whole(thread)); !frame.done(); frame.next()) {
      frame_kinds().of(frame->state).catch_up(*frame);
    }
  });
}

void CodeLifetime::update_weak_roots(bool /*young_only*/, const WeakUpdate& update) {
  if (options().schedule.has_clock) update_compiled_frames(update);
}

void CodeLifetime::after_collection() {
  const std::lock_guard lock(histories_.mutex);
  const bool has_met_all = !Runtime::get().threads.has_left_out_compiled_frames;
  bool has_retired_code = false;
  histories_.for_each_with_code(
      [&](MethodHistory& history) { has_retired_code |= history.free_dead_code(has_met_all); });
  constexpr uint32_t patience = 16;
  collections_in_vain_ = has_retired_code && !has_met_all ? collections_in_vain_ + 1 : 0;
  if (collections_in_vain_ >= patience) Thread::for_each(&Thread::note_frames_change);
}

}  // namespace vm::opto

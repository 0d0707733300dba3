// What ends code's life from outside: a class that overrides a method, and a collection.
#include "base/format.hpp"
#include "heap/roots.hpp"
#include "interp/profile.hpp"
#include "loader/overriding.hpp"
#include "opto/method_history.hpp"

namespace vm {

using opto::CompiledMethod;
using opto::MethodHistory;

void discard_code_that_assumes_final(Method& method) {
  stop_the_world([&] {
    const auto assumes = [&](const CompiledMethod& code) {
      return std::ranges::count(code.final_methods, &method) != 0;
    };
    const std::lock_guard lock(opto::compiler_mutex());
    MethodHistory::for_each([&](MethodHistory& history) {
      for (const auto& code : history.all_code()) {
        if (assumes(*code)) history.retire(*code, format("a class overrides {}", opto::name_of_code(method, nullptr)));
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

void drop_dead_code() {
  Profile::forget_unloaded_classes();
  const std::lock_guard lock(opto::compiler_mutex());
  MethodHistory::for_each(&MethodHistory::free_dead_code);
}

}  // namespace vm

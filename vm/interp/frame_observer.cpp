#include "interp/frame_observer.hpp"

#include "interp/frame_moves.hpp"
#include "interp/interpreter.hpp"
#include "interp/translation.hpp"
#include "object/metadata.hpp"

namespace vm {

void FrameObserver::follow_changes(const MethodSet& changed) {
  if (!changed.empty()) Metadata::get().dependencies.give_up_bodies(changed);
  for (const Method* method : changed) method->current().set_entry(Metadata::get().first_call_entry);
  for_each_translation([](Method& /*method*/, Translation& translation) { translation.wire_steps_again(); });
  move_all_calling_frames();
}

// A traced entry lies the same distance before every codelet.
void wire_steps(Stream& stream) {
  if (stream.steps.empty()) return;
  const CodeletTable::Entry& sample = Interpreter::get().codelets.entry(Bytecode::nop, 0);
  const uint32_t distance = sample.start - sample.traced_start;
  for (StepWord& step : stream.steps) {
    const bool is_wanted = FrameObserver::get().is_wired(stream.method(), stream.method().code().at(step.bci));
    if (std::exchange(step.is_wired, is_wanted) != is_wanted)
      stream.words()[step.word] += is_wanted ? -distance : distance;
  }
}

}  // namespace vm

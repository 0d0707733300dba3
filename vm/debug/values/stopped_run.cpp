#include "debug/values/stopped_run.hpp"

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "interp/bytecode_tracer.hpp"
#include "object/klass.hpp"

namespace vm::debugger {

void StoppedRun::require_running() const {
  if (!has_threads) throw BadCommand(run_has_ended);
}

const RunThread& StoppedRun::thread(uint32_t number) const {
  require_running();
  const auto found = threads.find(number);
  if (found == threads.end()) throw BadCommand(format("there is no thread {} now. `threads` lists them.", number));
  return *found->second;
}

std::vector<Frame> StoppedRun::visible_frames(uint32_t thread_number) const {
  std::vector<Frame> frames;
  for (FrameIterator each(thread(thread_number).stack()); !each.done(); each.next()) {
    if (is_visible(*each)) frames.push_back(*each);
  }
  return frames;
}

Frame StoppedRun::frame(FrameId id) const {
  uint32_t depth = 0;
  for (FrameIterator each(thread(id.thread).stack()); !each.done(); each.next()) {
    if (is_visible(*each) && depth++ == id.depth) return *each;
  }
  throw BadCommand(format("there is no such frame: thread {} has {}.", id.thread, depth));
}

// A hidden frame is shown if the run has stopped in it.
bool is_visible(const Frame& frame) {
  return !frame.method->is_hidden() || BytecodeTracer::is_in_scope(*frame.method) ||
         frame.state == FrameState::instruction ||
         (frame.state == FrameState::faulted && !frame.method->code().at(frame.bci()).info().is_invoke());
}

MethodName name_of(const Method& method) {
  return {std::string(method.holder()->name().view()), std::string(method.name().view()),
          std::string(method.descriptor().view()), method.version().number()};
}

bool has_name(const Method& method, const MethodName& name) {
  return method.name().view() == name.name && method.holder()->name().view() == name.holder &&
         method.descriptor().view() == name.descriptor;
}

}  // namespace vm::debugger

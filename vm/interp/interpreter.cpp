#include "interp/interpreter.hpp"

#include "base/settings/options.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/codelet_table.hpp"
#include "interp/interpreted_frames.hpp"
#include "interp/translation.hpp"
#include "object/metadata.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

constexpr InterpretedFrames interpreted_frames;

}  // namespace

void initialize_interpreter() {
  CodeletTable::generate(options().fold, BytecodeTracer::closure() != nullptr);
  Metadata::get().first_call_entry = CodeletTable::get().stubs().first_call;
  Metadata::get().dependencies.add(*new DependentStreams());
  frame_kinds().interpreted = &interpreted_frames;
  frame_kinds().call_stub = &interpreted_frames;
  frame_kinds().return_to_runtime = CodeletTable::get().stubs().return_to_runtime;
  vm_events().vm_work_begins.listen([](bool& has_paused) { has_paused |= BytecodeTracer::pause_gate(); });
  vm_events().vm_work_ends.listen(BytecodeTracer::resume_gate);
}

}  // namespace vm

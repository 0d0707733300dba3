#include "interp/interpreter.hpp"

#include "base/settings/options.hpp"
#include "base/settings/techniques.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/costs/gates.hpp"
#include "interp/costs/library_state.hpp"
#include "interp/frame_observer.hpp"
#include "interp/strands.hpp"
#include "object/metadata.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

DispatchCounts::Detail detail_wanted_by(const TraceOptions& trace) {
  if (trace.counts_codelet_pairs) return DispatchCounts::Detail::pairs;
  return trace.counts_codelets ? DispatchCounts::Detail::codelets : DispatchCounts::Detail::off;
}

}  // namespace

Interpreter::Interpreter(Metadata& metadata, Runtime& runtime)
    : dispatch_counts(detail_wanted_by(options().trace)),
      codelets(templates,
               {.folded = options().fold,
                .traced = options().schedule.has_clock || FrameObserver::exists(),
                .charged = options().schedule.has_clock && uses(Technique::charged_entries)},
               dispatch_counts) {
  metadata.first_call_entry = codelets.stubs().first_call;
  metadata.dependencies.add(dependent_streams_);
  Heap::get().roots.add(profiles);
  runtime.frame_kinds.interpreted = &frames_;
  runtime.frame_kinds.call_stub = &frames_;
  runtime.frame_kinds.return_to_runtime = codelets.stubs().return_to_runtime;
  runtime.frame_kinds.are_frames_watched = FrameObserver::exists();
  runtime.exception_caches.must_run_constructors = FrameObserver::exists();
  if (!options().schedule.has_clock) return;
  runtime.events.turn_begins.listen(BytecodeTracer::begin_turn);
  runtime.events.collection_begins.listen(BytecodeTracer::take_all_trails);
  runtime.events.java_call_begins.listen(BytecodeTracer::begin_java_call);
  follow_continuations(runtime.events);
  if (!options().trace.is_gated()) return;
  gates::listen_to(runtime.events);
  Heap::get().roots.add(ledger.handed_work);
  if (!options().trace.measures_costs) return;
  library_state = std::make_unique<LibraryState>();
  Heap::get().roots.add(*library_state);
}

Interpreter::~Interpreter() = default;

}  // namespace vm

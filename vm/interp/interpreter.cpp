#include "interp/interpreter.hpp"

#include "base/build_kind.hpp"
#include "base/settings/options.hpp"
#include "interp/bytecode_tracer.hpp"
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
      codelets(templates, {.folded = options().fold, .traced = !is_product && options().trace.is_on}, dispatch_counts) {
  metadata.first_call_entry = codelets.stubs().first_call;
  metadata.dependencies.add(dependent_streams_);
  runtime.frame_kinds.interpreted = &frames_;
  runtime.frame_kinds.call_stub = &frames_;
  runtime.frame_kinds.return_to_runtime = codelets.stubs().return_to_runtime;
  runtime.events.vm_work_begins.listen([](bool& has_paused) { has_paused |= BytecodeTracer::pause_gate(); });
  runtime.events.vm_work_ends.listen(BytecodeTracer::resume_gate);
}

}  // namespace vm

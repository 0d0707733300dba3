// What a stream does for a cost besides counting steps: its probes, and the count of its allocations.
#include "interp/costs/probes.hpp"

#include "interp/costs/allocations.hpp"
#include "interp/costs/library_state.hpp"
#include "interp/translator/block_translator.hpp"

namespace vm {
namespace {

Quick template_for(const Probe& probe) {
  const bool is_static = probe.place == ProbedPlace::static_field;
  switch (probe.kind) {
    case ProbeKind::callback: return Quick::probe_callback;
    case ProbeKind::catch_:
    case ProbeKind::return_: return Quick::probe_frame;
    case ProbeKind::read: return is_static ? Quick::probe_static_read : Quick::probe_read;
    case ProbeKind::write: return is_static ? Quick::probe : Quick::probe_write;
    default: return Quick::probe;
  }
}

}  // namespace

void BlockTranslator::add_probes(Instruction instruction) {
  for (const Probe& probe : probes_before(method_, instruction)) {
    const LibraryState* library = Interpreter::get().library_state.get();
    const auto marks = reinterpret_cast<uintptr_t>(library != nullptr ? library->marks() : nullptr);
    const auto on_stack = [&](uint32_t depth) { return depth != 0 ? stack_.home(stack_.depth() - depth) : 0; };
    stack_.settle_all_but(0);
    // The thread's gate may change, so nothing more is paid for in advance.
    if (probe.is_for_tasks()) prepare_to_end_run(0);
    stack_.apply(template_for(probe), {}, BasicType::void_).words =
        layout::Probe{static_cast<uint32_t>(marks),
                      static_cast<uint32_t>(marks >> 32),
                      frame_offset(probe.object_local >= 0 ? probe.object_local : on_stack(probe.object_depth)),
                      frame_offset(on_stack(probe.kind == ProbeKind::write ? 1 : 0)),
                      low_address(&method_),
                      place_.bci,
                      static_cast<uint8_t>(probe.kind),
                      static_cast<uint8_t>(probe.place)};
  }
}

// The runtime counts for multianewarray.
void BlockTranslator::count_allocation_of(Instruction instruction) {
  if (!instruction.info().is_allocation() || instruction.code() == Bytecode::multianewarray ||
      !counts_allocations(method_))
    return;
  stack_.settle_all_but(0);
  stack_.apply(Quick::count_allocation, {}, BasicType::void_).words =
      layout::NewObject{frame_offset(stack_.home(stack_.depth() - 1))};
}

}  // namespace vm

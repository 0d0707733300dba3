// What a stream does for the thread's clock. Each block of a charged stream is a straight run, paid for at its start.
// A run ends wherever other Java code may run before it goes on, so that nothing is paid in advance meanwhile.
#include <bit>

#include "interp/bytecode_tracer.hpp"
#include "interp/trail.hpp"
#include "interp/translator/block_translator.hpp"

namespace vm {

// A method that has no runs in the trail still shows there as a caller.
void BlockTranslator::note_frame() {
  if (program_.mode.is_in_scope || BytecodeTracer::trail_detail() != TrailDetail::callers) return;
  stack_.apply(Quick::note_run, {}, BasicType::void_).words = layout::RunNote{low_address(&StepRun::of(method_, 0, 0))};
}

void BlockTranslator::add_charge(Place start, uint32_t length) {
  const bool is_in_scope = program_.mode.is_in_scope;
  const auto add = [&](Quick id, FixedWords words) {
    Operation& operation = block_->operations.emplace_back();
    operation.id = id;
    operation.place = start;
    operation.words = words;
  };
  add(is_in_scope && BytecodeTracer::needs_test_of_steps() ? Quick::charge_steps : Quick::charge,
      std::bit_cast<layout::Charge>(length * StepClock::charge_for(is_in_scope)));
  if (is_in_scope && BytecodeTracer::notes_runs())
    add(BytecodeTracer::counts_runs() ? Quick::count_run : Quick::note_run,
        layout::RunNote{low_address(&StepRun::of(method_, start.bci, length))});
}

// Before a bytecode that may call Java or block. The rest of the stack would be settled just after it anyway, and a
// debugger that stops in the callee can show it this way.
void BlockTranslator::prepare_to_end_run(uint32_t operand_slots) {
  if (!program_.mode.is_charged) return;
  stack_.settle_all_but(operand_slots);
  must_end_run_ = true;
}

}  // namespace vm

#pragma once

#include <cstdint>
#include <vector>

#include "interp/costs/probe_kinds.hpp"
#include "object/method.hpp"

// A probe tells the runtime of a bytecode that bears on what a gate is charged. Both tiers put the same probes before
// the same bytecodes, behind tests that only leave out calls with no effect. So a cost is the same in every tier.
namespace vm {

struct Probe {
  bool is_for_tasks() const { return kind >= ProbeKind::hand_over; }

  ProbeKind kind;
  ProbedPlace place = ProbedPlace::none;
  // How many slots down the operand stack the object is, or 0. An index or an offset lies just above it, and a value to
  // write is on top.
  uint32_t object_depth = 0;
  int32_t object_local = -1;  // Or the local that it is in.
};

// What a probe has found. `position` is an offset or an index.
struct ProbeOperands {
  Ref object = Ref::null;
  uint64_t position = 0;
  uint32_t value = 0;  // A Ref or a boolean.
};

// In the order in which they run. Empty in a run without a gate.
std::vector<Probe> probes_before(const Method& method, Instruction instruction);

// These are for the tiers, which have anchored the frame.
// Throws nothing. Only a probe for tasks can bring an alarm of the thread's clock nearer.
void run_probe(ProbeKind kind, ProbedPlace place, ProbeOperands operands);
// After a call has been resolved to a method and this root, which may be null.
void note_appendix(const Ref* appendix);
// Takes the operands from the interpreter's frame. Leaves an exception pending if a field cannot be resolved.
void run_probe_in_stream();

}  // namespace vm

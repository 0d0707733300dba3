#pragma once

#include <cstdint>
#include <vector>

#include "codegen/code_buffer.hpp"
#include "opto/graph/vector_program.hpp"
#include "opto/machine_code.hpp"

// Compiled frames are on the native stack, and a frame is known by the slot that holds the address at which it goes on:
//
//   slot[frame size]  the same slot of its caller
//   slot[2 + n]       spill slot n
//   slot[1]           the true address, once slot[0] has been turned to the deoptimisation handler
//   slot[0]
//   slot[-1]          the Java frame, if the callee is the interpreter or the runtime
//   slot[-2 - n]      register n, if the callee is the runtime
//
// The Java frame is where an interpreted callee's would be. It is the same for all of a run of compiled frames, and its
// slots carry the arguments that registers do not. Above the oldest frame of a run are that frame's two links.
//
// With a clock, each call of a Java method moves the Java frame past the frames that the interpreter would have, and
// back afterwards. So a frame has the same address in every tier, and the stack overflows at the same call.
namespace vm::opto {

// Where a call into the runtime that does not return goes on.
struct ResumePoint {
  Slot* stack;
  const void* code;
};

// The code that all compiled methods share.
struct SharedCode {
  LowAddress enter_compiled = 0;         // The codelet of an entry stream, whose next word is the code's address.
  LowAddress resume_interpreter = 0;     // Goes on at the thread's anchor, or unwinds from it.
  LowAddress call_interpreter = 0;       // A Method's compiled entry while it has no code.
  LowAddress return_to_compiled = 0;     // The return address of an interpreted frame that compiled code called,
  LowAddress return_to_interpreter = 0;  // and of a compiled frame that the interpreter called.
  uint32_t saved_slots = 0;              // How far below slot[-1] a call of the runtime saves registers.
  uint32_t dead_entry = 0;  // An instruction for a verified entry, which sends calls to the Method's current entry.
};

// A place in the code at which a site is reached.
struct SiteAddress {
  uint32_t site;
  SectionKind section;
  uint32_t offset;         // Of the return address.
  uint32_t handler = 0;    // In the instructions.
  bool is_forced = false;  // By --deopt-stress, or by an alarm of the clock.
};

// An instruction that may fault, and the stub that then traps. Each offset is in its own section.
struct FaultAddress {
  uint32_t instruction;
  uint32_t stub;
};

// An instruction past the prologue at which the frame does not have its full size.
struct StackDepth {
  SectionKind section;
  uint32_t offset;
  uint32_t slots;  // From the stack pointer to the caller's return slot.
};

struct CodeAddresses {
  std::vector<SiteAddress> sites;
  std::vector<FaultAddress> faults;
  std::vector<StackDepth> depths;
};

// What the compiler asks of the machine. On an architecture that has none, the VM interprets.
class BackEnd {
 public:
  virtual ~BackEnd() = default;

  virtual bool has_instruction_for(Op op) const = 0;
  virtual VectorUnit vector_unit() const = 0;
  // Whether the instruction can take a constant operand as it is, and another from a spill slot.
  virtual bool takes_constant(const Node& node, size_t operand) const = 0;
  virtual bool takes_slot(const Node& node, size_t operand) const = 0;

  // Once, after the interpreter is generated and before any method is.
  virtual SharedCode generate_shared_code() = 0;
  // Fills the buffer, and its CodeOffsets.
  virtual CodeAddresses emit_code(const MachineCode& code, CodeBuffer& buffer, bool with_comments) const = 0;
};

}  // namespace vm::opto

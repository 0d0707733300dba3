#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bytecode/handler_index.hpp"
#include "bytecode/instruction.hpp"
#include "bytecode/method_body.hpp"

namespace vm {

// The control-flow graph of a method whose targets and handlers all lead to instructions.
//
// Every method that runs gets one, so it is made in one pass and holds only a few marks for each bci. A block is named
// by the bci that starts it, and its edges are read from its last instruction when they are asked for.
class FlowGraph {
 public:
  // A basic block. It ends at the bounds of guarded ranges too, so the same handlers cover all of it.
  struct Block {
    uint32_t start;
    uint32_t last;  // The bci of its last instruction.
    uint32_t end;
  };

  explicit FlowGraph(const MethodBody& body);

  const MethodBody& body() const { return body_; }
  const HandlerIndex& handlers() const { return handlers_; }

  bool starts_block(uint32_t bci) const { return marks_[bci] != 0; }
  // Whether a branch, a switch, a jsr or an exception leads here. Only at such a block can two paths meet.
  bool is_target(uint32_t bci) const { return (marks_[bci] & target) != 0; }
  // Whether a backward branch leads here.
  bool is_loop_header(uint32_t bci) const { return (marks_[bci] & loop_header) != 0; }

  Block block_at(uint32_t start) const;
  InstructionRange instructions(const Block& block) const { return body_.instructions(block.start, block.end); }

  // In the order of the code, whether they can be reached or not.
  template <typename Visit>
  void for_each_block(Visit visit) const {
    for (uint32_t start = 0; start < body_.bytes.size();) {
      const Block block = block_at(start);
      visit(block);
      start = block.end;
    }
  }

  // Calls `visit` with the start of each block that may run next, exceptions aside: the targets, then the one that
  // follows. A block may come more than once. A ret has none, since only Subroutines knows where it goes.
  template <typename Visit>
  void for_each_successor(const Block& block, Visit visit) const {
    const Instruction last = body_.at(block.last);
    last.for_each_target(visit);
    if (last.info().falls_through() && block.end < body_.bytes.size()) visit(block.end);
  }

  // The exceptional edges. Calls `visit` with each ExceptionHandler that covers `bci`, in the table's order.
  // Returns how many rows it read, for a caller that counts its work.
  template <typename Visit>
  size_t for_each_handler_at(uint32_t bci, Visit visit) const {
    return handlers_.for_each_at(bci, visit);
  }

  bool has_subroutines() const { return has_subroutines_; }
  // Whether a data-flow analysis could cost much more than the method's size suggests, and so needs a budget.
  bool is_intricate() const;

  // The pass notes these two as well, which saves the translator a pass of its own.
  bool has_monitors() const { return has_monitors_; }
  bool stores_to_first_local() const { return stores_to_first_local_; }

 private:
  // Any mark starts a block.
  enum Mark : uint8_t { boundary = 1, target = 2, loop_header = 4 };

  void mark_edges_of(Instruction last);

  const MethodBody& body_;
  HandlerIndex handlers_;
  std::vector<uint8_t> marks_;  // By bci, and one for the end of the code.
  uint32_t target_count_ = 0;
  bool has_subroutines_ = false;
  bool has_monitors_ = false;
  bool stores_to_first_local_ = false;
};

}  // namespace vm

#pragma once

#include <vector>

#include <cstddef>
#include <cstdint>
#include <utility>
#include "bytecode/flow_graph.hpp"
#include "object/method.hpp"
#include "opto/graph/loop_forest.hpp"

namespace vm::opto {

// A method's blocks in the order that they are parsed, and its live locals.
//
// Control that enters a loop anywhere but at its header, as on-stack replacement does, goes through a copy of the
// loop's blocks until it comes to the header. So every loop here has one entry.
class BytecodeFlow {
 public:
  struct Block {
    uint32_t start;
    uint32_t end;
    std::vector<std::pair<uint32_t, uint32_t>> successors;  // The start and the index of each, ascending.
    bool is_join = false;                                   // In the class file.
    std::vector<bool> loop_writes;  // Of a loop's header: the locals that the loop writes, and one more flag.

    bool is_loop_header() const { return !loop_writes.empty(); }
    uint32_t successor(uint32_t bci) const;
  };

  // Throws Refusal.
  BytecodeFlow(Method& method, uint32_t entry_bci);

  // Whether the local may be read, at this bytecode or later, before it is written, or must be kept to be seen.
  bool is_live(uint32_t bci, uint32_t local) const {
    return (live_[bci * stride_ + local / 64] >> local % 64 & 1) != 0;
  }

  std::vector<Block> blocks;  // The first is an empty one that leads to the entry.

 private:
  void spend(size_t steps);
  void number_blocks();
  void find_live_locals();
  bool update_live_locals(uint32_t block);
  void keep_visible_locals(Method& method);
  void lay_out(uint32_t entry_bci);
  void note_writes(const Block& block, std::vector<bool>& writes) const;
  uint32_t block_at(uint32_t bci) const;

  const Code& code_;
  // The FlowGraph's blocks, numbered from 1. Block 0 leads to the entry, and one more start ends the last block.
  std::vector<uint32_t> starts_;
  LoopForest::Successors successors_;
  std::vector<uint32_t> bcis_;  // Of every instruction.
  size_t stride_;
  std::vector<uint64_t> live_;
  size_t work_ = 0;
};

}  // namespace vm::opto

#include "bytecode/flow_graph.hpp"

namespace vm {

FlowGraph::FlowGraph(const MethodBody& body) : body_(body), handlers_(body), marks_(body.bytes.size() + 1) {
  marks_.front() = marks_.back() = boundary;
  for (uint32_t bci = 0; bci < body.bytes.size();) {
    const Instruction instruction = body.at(bci);
    bci = instruction.next_bci();
    if (instruction.info().ends_block()) mark_edges_of(instruction);
    has_monitors_ |= instruction.code() == Bytecode::monitorenter;
    stores_to_first_local_ |= instruction.info().is_store() && instruction.local() == 0;
  }
  for (size_t i = 0; i < body.handler_count; i++) {
    const ExceptionHandler row = body.handler(i);
    marks_[row.start] |= boundary;
    marks_[row.end] |= boundary;
    marks_[row.handler] |= target;
  }
}

void FlowGraph::mark_edges_of(Instruction last) {
  marks_[last.next_bci()] |= boundary;
  last.for_each_target([&](uint32_t bci) {
    marks_[bci] |= bci <= last.bci() ? target | loop_header : target;
    target_count_++;
  });
  has_subroutines_ |= last.kind() == BytecodeKind::subroutine_call;
}

FlowGraph::Block FlowGraph::block_at(uint32_t start) const {
  Block block{start, start, body_.at(start).next_bci()};
  while (!starts_block(block.end)) block = {start, block.end, body_.at(block.end).next_bci()};
  return block;
}

bool FlowGraph::is_intricate() const {
  constexpr uint32_t few_targets = 128;
  constexpr uint32_t few_handlers = 32;
  return has_subroutines_ || target_count_ > few_targets || body_.handler_count > few_handlers;
}

}  // namespace vm

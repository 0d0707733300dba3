// Pettis-Hansen block placement: joins blocks into chains along their most frequent edges, and puts cold chains last.
// A back edge is favoured, which rotates its loop so that the test is at the foot.
#include <numeric>

#include "opto/allocation/allocation.hpp"

namespace vm::opto {
namespace {

constexpr uint32_t no_block = UINT32_MAX;

struct FlowEdge {
  uint32_t from;
  uint32_t to;
  float frequency;
};

// Every loop has a poll or a test, so there is no cycle of empty blocks.
uint32_t past_empty_blocks(const MachineCode& code, uint32_t block) {
  while (code.blocks[block].instructions.empty()) block = code.blocks[block].successors[0];
  return block;
}

// Jump threading: sends each edge past the blocks that only jump. Returns the edges that may fall through.
std::vector<FlowEdge> thread_edges(const ControlFlow& flow, MachineCode& code) {
  std::vector<FlowEdge> edges;
  for (const BasicBlock* block : flow.blocks) {
    std::vector<uint32_t>& successors = code.blocks[block->index].successors;
    if (block->index != 0 && code.blocks[block->index].instructions.empty()) continue;
    if (block->nodes.back()->op == Op::never_branch) successors.resize(1);
    for (size_t i = 0; i < successors.size(); i++) {
      const float frequency = std::min(block->frequency(), flow.blocks[successors[i]]->frequency());
      successors[i] = past_empty_blocks(code, successors[i]);
      const bool is_jump_back = successors[i] <= block->index && successors.size() == 1;
      if (i == 0 || block->nodes.back()->op != Op::call)
        edges.push_back({block->index, successors[i], is_jump_back ? frequency * 1.1F : frequency});
    }
  }
  return edges;
}

}  // namespace

void lay_out_blocks(const ControlFlow& flow, MachineCode& code) {
  std::vector<FlowEdge> edges = thread_edges(flow, code);
  std::ranges::stable_sort(edges, std::greater(), &FlowEdge::frequency);
  const size_t count = code.blocks.size();
  std::vector<uint32_t> next(count, no_block);
  std::vector<bool> is_joined(count);
  std::vector<uint32_t> other_end(count);  // Of the chain that a block starts or ends.
  std::iota(other_end.begin(), other_end.end(), 0);
  for (const FlowEdge& edge : edges) {
    if (next[edge.from] != no_block || is_joined[edge.to] || other_end[edge.from] == edge.to) continue;
    next[edge.from] = edge.to;
    is_joined[edge.to] = true;
    const uint32_t head = other_end[edge.from];
    const uint32_t tail = other_end[edge.to];
    other_end[head] = tail;
    other_end[tail] = head;
  }

  constexpr float cold_frequency = 0.02F;
  for (const bool wants_cold : {false, true}) {
    for (uint32_t head = 0; head < count; head++) {
      const bool is_cold = head != 0 && flow.blocks[head]->frequency() < cold_frequency;
      if (is_joined[head] || is_cold != wants_cold || (head != 0 && code.blocks[head].instructions.empty())) continue;
      code.blocks[head].starts_loop =
          !is_cold && flow.blocks[head]->loop_depth != 0 && flow.blocks[head]->frequency() > 4;
      for (uint32_t block = head; block != no_block; block = next[block]) code.layout.push_back(block);
    }
  }
}

}  // namespace vm::opto

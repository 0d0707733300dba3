#include "opto/parse/bytecode_flow.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/settings/options.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/frame_observer.hpp"
#include "interp/translation.hpp"
#include "opto/graph/graph.hpp"

namespace vm::opto {
namespace {

// Whether compiled code may go from the instruction to a handler. It leaves an unresolved constant and a failing
// monitorexit to the interpreter, so the handlers that javac makes to cover themselves are not loops. A floating
// remainder is a call to the runtime, and every call has an exceptional edge.
bool may_reach_handler(Instruction instruction) {
  const BytecodeInfo& row = instruction.info();
  if (row.kind == BytecodeKind::arithmetic && row.implied.operation == Arithmetic::rem) return true;
  return row.may_throw() && !row.is_pool_constant() && instruction.code() != Bytecode::monitorexit;
}

// The loops that hold a block and were not entered at their headers, as a bit for each depth.
uint64_t side_entries(const LoopForest& forest, uint32_t from, uint64_t before, uint32_t to) {
  uint64_t entries = 0;
  for (uint32_t index = forest.loop_of[to]; index != LoopForest::none; index = forest.loops[index].parent) {
    const LoopForest::Loop& loop = forest.loops[index];
    const uint64_t bit = uint64_t{1} << loop.depth;
    if (loop.header != to) entries |= forest.contains(loop, from) ? before & bit : bit;
  }
  return entries;
}

}  // namespace

uint32_t BytecodeFlow::Block::successor(uint32_t bci) const {
  return std::ranges::lower_bound(successors, std::pair(bci, 0U))->second;
}

BytecodeFlow::BytecodeFlow(Method& method, uint32_t entry_bci)
    : code_(method.code()), stride_(code_.max_locals / 64 + 1), live_(code_.bytes.size() * stride_) {
  number_blocks();
  find_live_locals();
  if (options().schedule.has_clock || FrameObserver::exists()) keep_visible_locals(method);
  lay_out(entry_bci);
}

// No safepoint can begin during this analysis, so its time is bounded.
void BytecodeFlow::spend(size_t steps) {
  constexpr size_t most_steps = 30'000'000;
  work_ += steps;
  if (work_ > most_steps) throw Refusal{"its branches and handlers are too intricate"};
}

uint32_t BytecodeFlow::block_at(uint32_t bci) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(starts_, bci) - starts_.begin() - 1);
}

// Keeps only the exceptional edges that compiled code can take.
void BytecodeFlow::number_blocks() {
  const FlowGraph graph(code_);
  if (graph.has_subroutines()) throw Refusal{"it has jsr subroutines"};
  starts_.push_back(0);
  for (uint32_t bci = 0; bci <= code_.bytes.size(); bci++) {
    if (graph.starts_block(bci)) starts_.push_back(bci);
  }
  successors_.push_back({1});
  graph.for_each_block([&](const FlowGraph::Block& block) {
    std::vector<uint32_t>& next = successors_.emplace_back();
    graph.for_each_successor(block, [&](uint32_t start) { next.push_back(block_at(start)); });
    bool may_throw = false;
    for (const Instruction instruction : graph.instructions(block)) {
      bcis_.push_back(instruction.bci());
      may_throw |= may_reach_handler(instruction);
    }
    if (may_throw) {
      spend(code_.handler_count);
      graph.for_each_handler_at(block.start, [&](ExceptionHandler row) { next.push_back(block_at(row.handler)); });
    }
    std::ranges::sort(next);
    next.erase(std::unique(next.begin(), next.end()), next.end());
  });
}

// Backward data flow, repeated until nothing changes. A lone block with no edges needs one round.
void BytecodeFlow::find_live_locals() {
  for (bool may_change = true; may_change;) {
    may_change = false;
    for (auto block = static_cast<uint32_t>(successors_.size()); --block != 0;) may_change |= update_live_locals(block);
    if (successors_.size() == 2 && successors_[1].empty() && code_.handler_count == 0) return;
  }
}

// The interpreter may throw anywhere, so what a handler reads is live in all that it covers.
bool BytecodeFlow::update_live_locals(uint32_t block) {
  spend((starts_[block + 1] - starts_[block]) * stride_ + code_.handler_count);
  std::vector<uint64_t> sets(2 * stride_);
  uint64_t* const live = sets.data();
  uint64_t* const handled = live + stride_;
  const auto add = [&](uint64_t* set, uint32_t bci) {
    for (size_t i = 0; i < stride_; i++) set[i] |= live_[bci * stride_ + i];
  };
  for (const uint32_t next : successors_[block]) add(live, starts_[next]);
  code_.for_each_handler_at(starts_[block], [&](ExceptionHandler handler) { add(handled, handler.handler); });
  bool has_changed = false;
  for (auto bci = std::ranges::lower_bound(bcis_, starts_[block + 1]);
       bci != bcis_.begin() && *--bci >= starts_[block];) {
    const Instruction instruction = code_.at(*bci);
    const BytecodeInfo& row = instruction.info();
    if (row.is_load() || row.writes_local()) {
      const uint64_t bit = uint64_t{1} << instruction.local() % 64;
      uint64_t& word = live[instruction.local() / 64];
      word = row.is_store() ? word & ~bit : word | bit;
    }
    for (size_t i = 0; i < stride_; i++) {
      live[i] |= handled[i];
      has_changed |= std::exchange(live_[*bci * stride_ + i], live[i]) != live[i];
    }
  }
  return has_changed;
}

// The interpreter keeps an object alive for as long as a local names it, and a trace can show a number that nothing
// reads again. With a clock, compiled code must not differ.
void BytecodeFlow::keep_visible_locals(Method& method) {
  const bool keeps_numbers =
      FrameObserver::exists() || options().trace.may_show_values(BytecodeTracer::is_in_scope(method));
  Translation::of(method).type_flow().for_each_bytecode([&](Instruction instruction, const auto& locals) {
    spend(code_.max_locals / 8);
    locals.for_each([&](uint32_t local, SlotType type) {
      if (keeps_numbers || type == SlotType::reference)
        live_[instruction.bci() * stride_ + local / 64] |= uint64_t{1} << local % 64;
    });
  });
}

// Node splitting: a block has one copy for each set of loops that control entered from the side on the way to it.
void BytecodeFlow::lay_out(uint32_t entry_bci) {
  const LoopForest original(successors_);
  std::vector<uint32_t> predecessor_counts(successors_.size());
  for (const uint32_t block : original.order) {
    for (const uint32_t next : successors_[block]) predecessor_counts[next]++;
  }
  successors_[0] = {block_at(entry_bci)};
  if (original.rank[block_at(entry_bci)] == LoopForest::none) throw Refusal{"only a rare exception leads to the loop"};

  using Copy = std::pair<uint32_t, uint64_t>;
  std::vector<Copy> copies{{0, 0}};
  std::map<Copy, uint32_t> numbers;
  LoopForest::Successors edges;
  while (edges.size() < copies.size()) {
    if (copies.size() > 4 * successors_.size() + 200) throw Refusal{"its loops have too many entries"};
    const auto [from, entries] = copies[edges.size()];
    std::vector<uint32_t>& next = edges.emplace_back();
    for (const uint32_t to : successors_[from]) {
      const auto [known, is_new] = numbers.try_emplace({to, side_entries(original, from, entries, to)}, copies.size());
      if (is_new) copies.push_back(known->first);
      next.push_back(known->second);
    }
  }

  const LoopForest forest(edges);
  for (const uint32_t copy : forest.order) {
    const uint32_t source = copies[copy].first;
    Block& block =
        blocks.emplace_back(Block{starts_[source], starts_[source + 1], {}, predecessor_counts[source] > 1, {}});
    for (const uint32_t next : edges[copy])
      block.successors.emplace_back(starts_[copies[next].first], forest.rank[next]);
  }
  for (const LoopForest::Loop& loop : forest.loops) {
    std::vector<bool>& writes = blocks[loop.begin].loop_writes;
    writes.resize(code_.max_locals + 1);
    for (uint32_t index = loop.begin; index < loop.end; index++) note_writes(blocks[index], writes);
  }
}

void BytecodeFlow::note_writes(const Block& block, std::vector<bool>& writes) const {
  for (const Instruction instruction : code_.instructions(block.start, block.end)) {
    if (instruction.info().writes_local()) writes[instruction.local()] = true;
  }
}

}  // namespace vm::opto

#include "interp/translator/inlinable.hpp"

#include <algorithm>

#include "interp/translation.hpp"
#include "interp/translator/block_translator.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

constexpr size_t most_bytes = 200;
constexpr uint32_t most_frame_slots = 32;
constexpr size_t most_operations = 24;
constexpr uint8_t deepest = 3;
constexpr uint64_t runs_per_unusual = 8;

bool is_worth_translating(Method& callee) {
  const Code& code = callee.code();
  if (code.bytes.empty() || code.bytes.size() > most_bytes || frame_slots_of(code) > most_frame_slots ||
      !may_lose_its_frame(callee) || usable_intrinsic(callee) != nullptr) {
    return false;
  }
  // These would take the callee's lock for its type flow, inside the caller's.
  const FlowGraph graph(code);
  return !graph.has_subroutines() && !graph.is_intricate();
}

// The two exceptions name slots in words of their own.
bool can_be_inlined(const Operation& operation) {
  const bool shuffles = operation.id.is_bytecode() && info(operation.id.bytecode()).kind == BytecodeKind::shuffle;
  if (operation.resolver || shuffles || operation.id == Quick::check_receiver) return false;
  return !template_of(operation.id).has(Template::calls) || traits_of(operation.id).is_shortcut;
}

bool is_usual(const Program& program, BlockId id, const Block& block) {
  bool loops = false;
  for_each_successor(program, block, [&](BlockId successor) { loops |= successor <= id; });
  return !loops && std::ranges::all_of(block.operations, can_be_inlined);
}

// A shortcut that has no result is a store.
bool writes_heap(const Operation& operation) {
  const Template& row = template_of(operation.id);
  return row.has(Template::writes) || operation.result.form == Form::field ||
         (traits_of(operation.id).is_shortcut && row.tos_out == TosState::vtos);
}

// False if the method could leave the usual blocks after a write, or if they are too long.
bool find_usual_blocks(Inlinable& callee) {
  const Program& program = callee.program;
  std::map<BlockId, bool> follows_write{{program.blocks.begin()->first, false}};
  size_t operations = 0;
  for (const auto& [id, block] : program.blocks) {
    const auto reached = follows_write.find(id);
    if (reached == follows_write.end()) continue;
    bool has_written = reached->second;
    if (!is_usual(program, id, block)) {
      if (has_written) return false;
      callee.unusual_runs += block.runs;
      continue;
    }
    callee.usual_blocks.insert(id);
    operations += block.operations.size();
    for (const Operation& operation : block.operations) {
      if (callee.may_fail(operation) && has_written) return false;
      if (operation.retry) follows_write.try_emplace(*operation.retry, false);
      has_written |= writes_heap(operation);
      for_each_target(program, operation, [&](BlockId target) { follows_write[target] |= has_written; });
    }
    if (block.next) follows_write[*block.next] |= has_written;
  }
  return !callee.usual_blocks.empty() && operations <= most_operations;
}

}  // namespace

std::optional<Inlinable> Inlinable::of(Method& callee, uint8_t depth) {
  auto* translation = callee.translation.find<Translation>();
  if (depth > deepest || translation == nullptr || translation->resists_inlining) return {};
  if (is_worth_translating(callee)) {
    Inlinable found{translate(callee, {.is_tuned = true, .inlining_depth = depth}), {}};
    const uint64_t runs = found.program.blocks.begin()->second.runs;
    if (found.program.prologue.empty() && find_usual_blocks(found) && found.unusual_runs * runs_per_unusual <= runs)
      return found;
  }
  if (depth == 1) translation->resists_inlining = true;
  return {};
}

bool Inlinable::may_fail(const Operation& operation) const {
  const auto is_receiver = [&](const Operand& operand) { return program.keeps_receiver && operand.slot == 0; };
  const auto may_fault = [&](const Operand& operand) {
    return operand.form == Form::element || (operand.form == Form::field && !is_receiver(operand));
  };
  const Traits& traits = traits_of(operation.id);
  const Operand& first = operation.operands[0];
  return traits.has_other_faults || traits.is_shortcut || std::ranges::any_of(operation.operands, may_fault) ||
         may_fault(operation.result) ||
         (traits.checks_first_operand && (first.form != Form::slot || !is_receiver(first)));
}

bool Inlinable::writes_slot(uint32_t slot) const {
  const auto writes_it = [&](const Operation& operation) {
    return (operation.result.form == Form::slot && operation.result.slot == slot) ||
           (changes_its_slot(operation.operands[0].form) && operation.operands[0].slot == slot) ||
           (is_increment(operation) && operation.words.as<layout::Increment>().local == frame_offset(slot));
  };
  return std::ranges::any_of(
      usual_blocks, [&](BlockId id) { return std::ranges::any_of(program.blocks.at(id).operations, writes_it); });
}

}  // namespace vm

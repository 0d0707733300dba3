// Jump threading. Where paths are about to merge, one whose values decide the next branch does not join the others. It
// gets its own copy of the few bytecodes up to that branch, and so goes straight to its target.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

constexpr size_t most_copied_bytecodes = 6;
constexpr size_t most_threaded_paths = 8;

}  // namespace

// Null unless the static field is a constant, or the instruction pushes a small one.
Node* Parser::constant_pushed_by(Instruction instruction) {
  const BytecodeInfo& row = instruction.info();
  if (row.kind == BytecodeKind::constant) {
    if (row.type == BasicType::reference) return values_.null();
    return row.type == BasicType::int_ ? values_.integer(static_cast<int32_t>(instruction.constant_bits())) : nullptr;
  }
  if (instruction.code() != Bytecode::getstatic) return nullptr;
  const Field* field = try_resolve_field(&scope_->method, instruction.code(), instruction.pool_index());
  if (field == nullptr || slots_of(field->type) != 1 || !field->flags.is_final() || !field->holder->is_initialized())
    return nullptr;
  const std::optional<Type> value = assumptions_.lasting_field(*assumptions_.mirror_of(field->holder).object, *field);
  return value ? values_.constant(*value) : nullptr;
}

// Runs bytecodes that only move values about. An inlined method's return counts too, if it gives the caller a constant.
bool Parser::decides_next_branch(const Path& path, uint32_t bci) {
  std::vector<Node*> slots = path.slots;
  const uint32_t end = scope_->flow.blocks[scope_->block].end;
  for (size_t count = 0; count < most_copied_bytecodes && bci != end; count++) {
    const Instruction instruction = scope_->method.code().at(bci);
    const BytecodeInfo& row = instruction.info();
    bci = instruction.next_bci();
    if (row.is_conditional_branch()) {
      const auto [left, right] = operands_of_branch(instruction, slots);
      return decide({row.implied.condition}, left->type, right->type).has_value();
    }
    if (row.is_return()) {
      return scope_->caller != nullptr && path.lock_count == 0 && row.popped_slots == 1 &&
             slots.back()->op == Op::constant;
    }
    if (row.is_store() && row.popped_slots == 1) {
      slots[instruction.local()] = slots.back();
      slots.pop_back();
      continue;
    }
    Node* pushed = row.is_load() && row.pushed_slots == 1 ? slots[instruction.local()]
                   : instruction.code() == Bytecode::dup  ? slots.back()
                                                          : constant_pushed_by(instruction);
    if (pushed == nullptr) return false;
    slots.push_back(pushed);
  }
  return false;
}

// The paths are at `bci`, in the current block. Those that it parses to the block's end leave the list.
void Parser::thread_paths(Paths& paths, uint32_t bci) {
  if (paths.size() < 2 || paths.size() > most_threaded_paths) return;
  const uint32_t own_bci = scope_->bci;
  StateNode* const own_state = state_before_;
  std::erase_if(paths, [&](const Path& path) {
    if (!decides_next_branch(path, bci)) return false;
    path_ = path;
    scope_->bci = bci;
    is_threading_ = true;
    parse_block();
    is_threading_ = false;
    return true;
  });
  scope_->bci = own_bci;
  state_before_ = own_state;
}

void Parser::rejoin(Paths& exits) {
  const std::optional<Instruction> next = exits.size() > 1 ? next_in_block() : std::nullopt;
  if (next) thread_paths(exits, next->bci());
  path_ = merge(exits);
}

}  // namespace vm::opto

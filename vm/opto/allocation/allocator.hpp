#pragma once

#include <optional>
#include <unordered_map>

#include "opto/allocation/liveness.hpp"
#include "opto/back_end.hpp"
#include "opto/machine_code.hpp"

namespace vm::opto {

// What each register holds at one point. A live value that is in none is in its spill slot.
struct RegisterState {
  std::optional<uint32_t> find(const Node* value) const {
    const auto* found = std::ranges::find(values, value);
    return found != values.end() ? std::optional(static_cast<uint32_t>(found - values.begin())) : std::nullopt;
  }
  bool is_saved(uint32_t reg) const { return (saved >> reg & 1) != 0; }
  void assign(uint32_t reg, const Node* value, bool is_in_slot) {
    values[reg] = value;
    saved = (saved & ~(1U << reg)) | (is_in_slot ? 1U << reg : 0);
  }

  std::array<const Node*, Registers::count> values{};
  uint32_t saved =
      0;  // A bit for each register that can be evicted without a store: its value is spilled, or constant.
};

// A linear scan over SSA form, in one pass over the blocks. When registers run out it evicts the value whose next use
// is farthest (Belady's rule). A value is spilled only on the paths that evict it, and moves on the edges reconcile
// them.
class Allocator {
 public:
  Allocator(const ControlFlow& flow, MachineCode& code);

  void run();

 private:
  static constexpr uint8_t no_register = 255;
  static constexpr uint32_t no_slot = UINT32_MAX;
  static constexpr uint32_t never = UINT32_MAX;

  struct Value {
    uint32_t last_use = 0;  // Its last position in the current block: the block's end if it is live out.
    uint32_t slot = no_slot;
    uint8_t hint = no_register;
    float weight = 0;  // How often a loop reads it, while that loop's registers are chosen.
  };

  static std::pair<uint32_t, uint32_t> registers_for(const Node* value);

  // allocator.cpp: within a block.
  void allocate_block();
  void find_last_uses();
  void allocate(const Node& node);
  void allocate_call(const Node& node);
  Location operand_for(const Node& node, const Node* value, size_t index, uint32_t& taken);
  Location result_for(const Node& node, const MachineInstruction& instruction);
  // `from` is a position. `taken` has a bit for each register that the current instruction already uses.
  bool is_needed(const Node* value, uint32_t from) const;
  uint32_t distance_to_use(const Node* value) const;
  std::optional<uint32_t> free_register(const Node* value, uint32_t from, uint32_t taken) const;
  uint32_t take_register(const Node* value, uint32_t from, uint32_t taken);
  void spill(uint32_t reg);
  Location slot_of(const Node* value);
  Location location_of(const Node* value, const RegisterState& state);

  // edges.cpp: between blocks.
  void enter_method();
  void enter_merge();
  void enter_loop();
  std::vector<const Node*> values_worth_registers();
  void place_phis(const BasicBlock& from, std::span<const Node* const> phis);
  void propagate_hint(const Node* value, uint32_t reg, int depth);
  void resolve_edge(const BasicBlock& from, const BasicBlock& to);

  // sites.cpp
  uint32_t describe_site(const Node& node);
  const SiteScope* scope_for(const StateNode* state);
  ValuePlace place_of_object(const VirtualObjectNode& object);
  ValuePlace place_of(const Node* value);

  const BackEnd& back_end_;
  const ControlFlow& flow_;
  MachineCode& code_;
  const Liveness liveness_;
  std::vector<Value> values_;
  std::vector<RegisterState> entries_;  // By block.
  std::vector<RegisterState> exits_;
  std::vector<uint32_t> slot_ends_;  // The position after which each slot is free.
  const BasicBlock* block_ = nullptr;
  std::vector<MachineInstruction>* instructions_ = nullptr;
  uint32_t position_ = 0;
  RegisterState state_;
  std::vector<const Node*> references_;  // The reference values that are or have been live in this block.
  std::vector<MachineInstruction> moves_;
  std::unordered_map<const Node*, const SiteScope*> scopes_;
  std::unordered_map<const Node*, ValuePlace> constants_;  // And virtual objects.
};

}  // namespace vm::opto

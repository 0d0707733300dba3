#pragma once

#include <optional>
#include <unordered_map>

#include "opto/allocation/liveness.hpp"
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
  uint32_t saved = 0;  // A bit for each whose value is in its slot too, or is a constant.
};

// Walks the blocks in order. When registers run out, the value that is needed last gives its own up. A value is stored
// only on the paths that need it to be, and a call takes every register.
class Allocator {
 public:
  Allocator(const ControlFlow& flow, MachineCode& code);

  void run();

 private:
  static constexpr uint8_t no_register = 255;
  static constexpr uint32_t no_slot = UINT32_MAX;
  static constexpr uint32_t never = UINT32_MAX;

  struct Value {
    uint32_t last_use = 0;  // In the current block, or its end. Left from an earlier block, it has passed.
    uint32_t slot = no_slot;
    uint8_t hint = no_register;
    float weight = 0;  // Scratch, for a loop's header.
  };

  static std::pair<uint32_t, uint32_t> registers_for(const Node* value);

  // allocator.cpp: within a block.
  void allocate_block();
  void find_last_uses();
  void allocate(const Node& node);
  void allocate_call(const Node& node);
  Location operand_for(const Node& node, const Node* value, size_t index, uint32_t& taken);
  Location result_for(const Node& node, const MachineInstruction& instruction);
  bool is_needed(const Node* value, uint32_t from) const;
  uint32_t distance_to_use(const Node* value) const;
  std::optional<uint32_t> free_register(const Node* value, uint32_t from, uint32_t taken) const;
  uint32_t take_register(const Node* value, uint32_t from, uint32_t taken);
  void save(uint32_t reg);
  Location slot_of(const Node* value);
  Location location_of(const Node* value, const RegisterState& state);

  // edges.cpp: between blocks.
  void enter_method();
  void enter_merge();
  void enter_loop();
  std::vector<const Node*> values_worth_registers();
  void place_phis(const BasicBlock& from, std::span<const Node* const> phis);
  void pass_hint(const Node* value, uint32_t reg, int depth);
  void connect(const BasicBlock& from, const BasicBlock& to);

  // sites.cpp
  uint32_t describe_site(const Node& node);
  const SiteScope* scope_for(const StateNode* state);
  ValuePlace place_of(const Node* value);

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
  std::vector<const Node*> references_;  // Those that have been live in this block.
  std::vector<MachineInstruction> moves_;
  std::unordered_map<const Node*, const SiteScope*> scopes_;
  std::unordered_map<const Node*, ValuePlace> constants_;
};

}  // namespace vm::opto

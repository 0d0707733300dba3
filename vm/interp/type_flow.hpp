#pragma once

#include <map>
#include <set>
#include <vector>

#include <cstdint>
#include <functional>
#include "base/shared_slots.hpp"
#include "base/work_budget.hpp"
#include "bytecode/flow_graph.hpp"
#include "bytecode/place.hpp"
#include "bytecode/subroutines.hpp"
#include "object/method.hpp"

namespace vm {

// What a slot holds on every path. Past `return_address`, the number adds the subroutine copy to return from.
enum class SlotType : uint16_t { unusable, int_, long_, float_, double_, reference, return_address };

// The types in a method's frame at each bytecode. It needs no stack maps, which not every class has.
class TypeFlow {
 public:
  // The locals, then the operand stack. The second slot of a long or a double is `unusable`.
  using Types = std::vector<SlotType>;

  // Throws WorkBudget::Spent, but only for a method that is intricate. It pays for translating that too.
  explicit TypeFlow(const Method& method);

  // Before a reachable bytecode runs.
  Types types_at(Place place) const;
  // Calls `visit` with each reachable bytecode outside subroutines, and the locals before it.
  void for_each_bytecode(const std::function<void(Instruction, const SharedSlots<SlotType>& locals)>& visit) const;
  const Subroutines& subroutines() const { return subroutines_; }
  Place target_of_ret(Place place) const;

 private:
  struct State {
    explicit State(WorkBudget* budget) : locals(budget), stack(budget) {}

    void push(SlotType type) { stack.set(depth++, type); }
    void push(BasicType type);
    void drop(uint32_t slots);
    void store(uint32_t local, uint32_t slots);
    void shuffle(const BytecodeInfo& row);

    SharedSlots<SlotType> locals;
    SharedSlots<SlotType> stack;
    uint32_t depth = 0;
  };

  WorkBudget* budget() { return graph_.is_intricate() ? &budget_ : nullptr; }
  void spend(uint64_t units);
  void flow_through(Place start);
  void flow_to_handlers(Place start, const State& state);
  void flow_to(uint16_t copy, uint32_t bci, const State& state);
  void merge(Place place, const State& state);
  uint64_t cost_of_translating(Place start, uint32_t depth) const;
  void execute(Instruction instruction, State& state) const;
  State state_at(Place place) const;
  Place target_of_ret(Instruction ret, const State& state) const;

  const Method& method_;
  const Code& code_;
  FlowGraph graph_;
  Subroutines subroutines_;
  WorkBudget budget_;
  std::map<Place, State> at_block_start_;
  std::set<Place> changed_;
};

}  // namespace vm

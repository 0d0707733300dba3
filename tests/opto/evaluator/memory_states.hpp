#pragma once

#include <deque>

#include "object/value.hpp"
#include "opto/graph/node.hpp"

namespace vm::opto {

struct HeapPlace {
  Handle object;
  uint64_t offset;
  BasicType type;
};

// The value of a memory edge: the real heap as the last visible effect left it, and a list of the stores since.
struct MemoryState {
  uint32_t visible_effects;
  const MemoryState* previous = nullptr;  // Null if there is no store.
  HeapPlace place{};
  Value value{};
};

// A store only makes a new state. It reaches the real heap when a visible effect or an exit takes a state that has it,
// so a store that the edges pass by is lost, and a load sees just the stores that its edge leads to.
class MemoryStates {
 public:
  // The state that was made last, whatever the edges say.
  const MemoryState* latest() const { return &states_.back(); }

  const MemoryState* write(const MemoryState* state, const HeapPlace& place, Value value);
  // The rest throw EvaluationFault about `user` if the state is from before the last visible effect.
  Value read(const Node& user, const MemoryState* state, const HeapPlace& place) const;
  // Starts a visible effect: makes the state's stores in the real heap.
  void commit(const Node& user, const MemoryState* state);
  void require_current(const Node& user, const MemoryState* state, const char* edge) const;

 private:
  uint32_t visible_effects_ = 0;
  std::deque<MemoryState> states_{MemoryState{0}};
};

}  // namespace vm::opto

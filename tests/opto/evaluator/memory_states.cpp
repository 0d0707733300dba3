#include "opto/evaluator/memory_states.hpp"

#include <vector>

#include "opto/evaluator/fault.hpp"
#include "opto/evaluator/values.hpp"
#include "runtime/boxing.hpp"

namespace vm::opto {

const MemoryState* MemoryStates::write(const MemoryState* state, const HeapPlace& place, Value value) {
  return &states_.emplace_back(MemoryState{state->visible_effects, state, place, value});
}

// Unsafe may read a place with another width than it was written with, so this goes by bytes.
Value MemoryStates::read(const Node& user, const MemoryState* state, const HeapPlace& place) const {
  require_current(user, state, "memory");
  std::array<uint8_t, sizeof(Slot)> bytes{};
  for (uint32_t i = 0; i < size_of(place.type); i++) {
    const uint64_t offset = place.offset + i;
    const MemoryState* store = state;
    while (store->previous != nullptr &&
           (offset - store->place.offset >= size_of(store->place.type) || store->place.object != place.object))
      store = store->previous;
    bytes[i] = store->previous != nullptr ? bits_of(store->value) >> 8 * (offset - store->place.offset)
                                          : place.object->bytes()[offset];
  }
  return read_native(bytes.data(), place.type);
}

void MemoryStates::commit(const Node& user, const MemoryState* state) {
  require_current(user, state, "memory");
  std::vector<const MemoryState*> stores;
  for (; state->previous != nullptr; state = state->previous) stores.push_back(state);
  for (; !stores.empty(); stores.pop_back()) {
    const auto [object, offset, type] = stores.back()->place;
    store_value(object, offset, type, stores.back()->value);
  }
  states_.push_back({++visible_effects_});
}

void MemoryStates::require_current(const Node& user, const MemoryState* state, const char* edge) const {
  if (state == nullptr) throw EvaluationFault(user, format("its {} is no state", edge));
  if (state->visible_effects != visible_effects_)
    throw EvaluationFault(user, format("its {} is from before the last visible effect", edge));
}

}  // namespace vm::opto

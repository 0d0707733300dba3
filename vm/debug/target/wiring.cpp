#include "debug/target/wiring.hpp"

#include <utility>

#include "debug/places/place_matching.hpp"
#include "debug/protocol/orders_json.hpp"
#include "debug/target/heap_writes.hpp"

namespace vm::debugger {
namespace {

struct WiredTrap {
  Trap trap;
  const Ref* cell;
};

void wire_always(MethodWires& wires, uint32_t bci) { wires[bci] = {}; }

void wire_heap_writes(MethodWires& wires, const Method& method, const Location& location, const Ref* cell) {
  for (const Instruction instruction : method.code().instructions()) {
    const std::optional<HeapWriter> writer = writer_of(location, method, instruction);
    if (!writer) continue;
    const auto [wire, is_new] = wires.try_emplace(instruction.bci(), Tripwire{writer->object_depth});
    if (wire->second.object_depth == 0) continue;
    const bool has_index = writer->kind == HeapWriter::Kind::element;
    wire->second.targets.push_back({cell, location.birth, has_index ? location.index : Tripwire::Target::any_index});
  }
}

// A jump to bci 0 has a wire so that it can be told from a call.
void wire_local_writes(MethodWires& wires, const Method& method, const Location& location) {
  if (!has_name(method, location.method)) return;
  wire_always(wires, 0);
  for (const Instruction instruction : method.code().instructions()) {
    bool is_wired = instruction.info().is_return() ||
                    (instruction.info().writes_local() && std::cmp_equal(instruction.local(), location.index));
    instruction.for_each_target([&](uint32_t target) { is_wired |= target == 0; });
    if (is_wired) wire_always(wires, instruction.bci());
  }
}

MethodWires wires_for(const std::vector<WiredTrap>& traps, const Method& method) {
  MethodWires wires;
  for (const auto& [trap, cell] : traps) {
    if (!trap.watched) {
      for (const uint32_t bci : bcis_of(trap.place, method)) wire_always(wires, bci);
    } else if (trap.watched->is_in_heap()) {
      wire_heap_writes(wires, method, *trap.watched, cell);
    } else {
      wire_local_writes(wires, method, *trap.watched);
    }
  }
  return wires;
}

}  // namespace

void Wiring::lay(const std::vector<Trap>& traps) {
  std::vector<WiredTrap> wired;
  std::string wanted;
  for (const Trap& trap : traps) {
    if (!trap.watched && trap.place.kind == Place::Kind::exception) continue;
    wired.push_back({trap, trap.watched && trap.watched->is_in_heap() ? cell_of(trap.watched->birth) : nullptr});
    Json::to_cbor(Json::array({trap.place, trap.watched}), wanted);
  }
  if (std::exchange(laid_, wanted) == wanted) return;
  tripwires_.lay([wired = std::move(wired)](const Method& method) { return wires_for(wired, method); });
}

const Ref* Wiring::cell_of(uint64_t birth) {
  const Ref*& cell = cells_[birth];
  if (cell != nullptr) return cell;
  Ref object = Births::get().object_with(birth);
  static constexpr Ref collected = Ref::null;
  return cell = object == Ref::null ? &collected : new_global_root(Handle::of_cell(&object), Strength::weak);
}

}  // namespace vm::debugger

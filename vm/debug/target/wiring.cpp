#include "debug/target/wiring.hpp"

#include <bit>
#include <utility>

#include "base/format.hpp"
#include "debug/places/place_matching.hpp"
#include "debug/protocol/orders_json.hpp"
#include "debug/target/heap_writes.hpp"
#include "interp/translation.hpp"

namespace vm::debugger {
namespace {

struct WiredTrap {
  Trap trap;
  const Ref* cell;
};

std::string condition_name(const Trap& trap) {
  return trap.condition.empty() ? "" : format("{} if {}", trap.number, trap.condition);
}

// Where two wires meet, no one condition decides.
void add_wire(MethodWires& wires, uint32_t bci, const Tripwire& added) {
  const auto [wire, is_new] = wires.try_emplace(bci, added);
  if (is_new) return;
  Tripwire both{added.object_depth == 0 ? 0 : wire->second.object_depth};
  if (both.object_depth != 0) {
    both.targets = wire->second.targets;
    both.targets.insert(both.targets.end(), added.targets.begin(), added.targets.end());
  }
  wire->second = both;
}

void wire_heap_writes(MethodWires& wires, const Method& method, const Location& location, const WiredTrap& wired) {
  for (const Instruction instruction : method.code().instructions()) {
    const std::optional<HeapWriter> writer = writer_of(location, method, instruction);
    if (!writer) continue;
    Tripwire wire{writer->object_depth};
    const bool has_index = writer->kind == HeapWriter::Kind::element;
    if (wire.object_depth != 0)
      wire.targets = {{wired.cell, location.birth, has_index ? location.index : Tripwire::Target::any_index}};
    if (!instruction.info().is_invoke()) wire.condition = condition_name(wired.trap);
    add_wire(wires, instruction.bci(), wire);
  }
}

// A jump to bci 0 has a wire so that it can be told from a call.
void wire_local_writes(MethodWires& wires, const Method& method, const Location& location, const Trap& trap) {
  if (!has_name(method, location.method)) return;
  add_wire(wires, 0, {});
  for (const Instruction instruction : method.code().instructions()) {
    if (instruction.info().writes_local() && std::cmp_equal(instruction.local(), location.index))
      add_wire(wires, instruction.bci(), {.condition = condition_name(trap)});
    bool is_wired = instruction.info().is_return();
    instruction.for_each_target([&](uint32_t target) { is_wired |= target == 0; });
    if (is_wired) add_wire(wires, instruction.bci(), {});
  }
}

MethodWires wires_for(const std::vector<WiredTrap>& traps, const Method& method) {
  MethodWires wires;
  for (const WiredTrap& wired : traps) {
    const Trap& trap = wired.trap;
    if (!trap.watched) {
      for (const uint32_t bci : bcis_of(trap.place, method)) add_wire(wires, bci, {.condition = condition_name(trap)});
    } else if (trap.watched->is_in_heap()) {
      wire_heap_writes(wires, method, *trap.watched, wired);
    } else {
      wire_local_writes(wires, method, *trap.watched, trap);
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
    Json::to_cbor(Json::array({trap.place, trap.watched, condition_name(trap)}), wanted);
  }
  if (std::exchange(laid_, wanted) == wanted) return;
  misses_ = {};
  tripwires_.lay([wired = std::move(wired)](const Method& method) { return wires_for(wired, method); });
}

// A later sample may get further into the condition, or have another class. Each new sieve costs a compilation, so the
// samples grow rarer.
void Wiring::note_miss(const Trap& trap, Method& method, uint32_t bci, const SieveSource& make_sieve) {
  constexpr uint64_t first_sample = 32;
  uint64_t& misses = misses_.get(method, [] { return std::map<uint32_t, uint64_t>(); })[bci];
  if (++misses < first_sample || !std::has_single_bit(misses) || std::countr_zero(misses) % 2 == 0) return;
  const MethodWires& wires = Translation::of(method).tripwires();
  const auto wire = wires.find(bci);
  if (wire == wires.end() || wire->second.condition != condition_name(trap)) return;
  const Sieve old = wire->second.valid_sieve();
  const Sieve made = make_sieve([this](Ref object) { return cell_of(Births::get().birth_of(object)); });
  const bool is_better = old.kind == Sieve::Kind::unknown ||
                         (made.kind != Sieve::Kind::unknown && count_unknowns(made) <= count_unknowns(old));
  if (is_better && made != old) tripwires_.set_sieve(method, bci, made);
}

const Ref* Wiring::cell_of(uint64_t birth) {
  const Ref*& cell = cells_[birth];
  if (cell != nullptr) return cell;
  Ref object = Births::get().object_with(birth);
  static constexpr Ref collected = Ref::null;
  return cell = object == Ref::null ? &collected : new_global_root(Handle::of_cell(&object), Strength::weak);
}

}  // namespace vm::debugger

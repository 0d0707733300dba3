// Checks an allocation by abstract interpretation: it runs the machine code over symbols, and at a merge keeps what
// holds on every path. It uses none of the allocator's liveness. A value that was dropped too early is simply not where
// a later instruction reads it.
#include <optional>

#include "base/format.hpp"
#include "opto/allocation/allocation.hpp"
#include "opto/allocation/contents.hpp"
#include "opto/allocation/operands.hpp"
#include "opto/compiler.hpp"

namespace vm::opto {
namespace {

struct AllocationFault {
  std::string text;
};

std::string name_of_location(Location location) {
  constexpr const char* kinds[] = {"nowhere", "register", "spill slot", "Java slot", "constant", "scratch register"};
  return format("{} {}", kinds[location.kind], location.index);
}

std::string name_of_value(const Node& node) { return format("{} {}", node.info().name, node.id); }

bool is_register_for(Location location, BasicType kind) {
  return location.kind == Location::reg && location.index < Registers::count &&
         (location.index >= Registers::integers) == is_floating(kind);
}

class AllocationChecker {
 public:
  AllocationChecker(const ControlFlow& flow, const MachineCode& code)
      : flow_(flow), code_(code), entries_(flow.blocks.size()), is_due_(flow.blocks.size()) {}

  // Each visit to a block starts from fewer facts than the last, so a fault on the way is one at the fixed point too.
  void run() {
    receive_parameters();
    while (std::ranges::count(is_due_, true) != 0) {
      for (const BasicBlock* block : flow_.blocks) {
        if (is_due_[block->index]) run_block(*block);
      }
    }
  }

 private:
  [[noreturn]] void fail(const std::string& text) const {
    throw AllocationFault{format("{}: {}", name_of_value(*node_), text)};
  }

  void receive_parameters() {
    Contents& entry = entries_[0].emplace();
    for (const Node* node : flow_.blocks[0]->nodes) {
      if (node->op != Op::parameter) continue;
      const uint32_t slot = node->as<ParameterNode>().slot;
      const bool is_in_register = slot < Registers::arguments && !code_.enters_at_loop;
      entry.add({{is_in_register ? Location::reg : Location::frame_slot, slot}, node});
    }
    is_due_[0] = true;
  }

  void run_block(const BasicBlock& block) {
    is_due_[block.index] = false;
    contents_ = *entries_[block.index];
    const std::vector<MachineInstruction>& instructions = code_.blocks[block.index].instructions;
    auto next = instructions.begin();
    const auto run_moves = [&] {
      for (; next != instructions.end() && next->node == nullptr; ++next) run_move(*next);
    };
    for (const Node* node : block.nodes) {
      node_ = node;
      if (node->op == Op::keep_alive) expect_anywhere(node->operand(0)->uncast());
      if (needs_no_code(*node)) continue;
      run_moves();
      if (next == instructions.end() || next->node != node) fail("its instruction is missing");
      run_instruction(*next++);
    }
    // A move after a branch, or after a call with a handler, would not run on every way out.
    if (block.successors.size() == 1) run_moves();
    if (next != instructions.end()) fail("an instruction follows the end of its block");
    for (const BasicBlock* successor : block.successors) {
      const bool is_exception_edge = node_->op == Op::call && successor != block.successors[0];
      if (is_exception_edge) contents_.clobber_all(Location::reg);
      flow_into(*successor, block);
    }
  }

  // All the phis take their new values at once: each is wherever its input is.
  void flow_into(const BasicBlock& to, const BasicBlock& from) {
    Contents arriving = contents_;
    arriving.forget_if(
        [&](Contents::Fact fact) { return fact.value->op == Op::phi && fact.value->control() == to.head(); });
    for (const Node* phi : value_phis(to)) {
      const Node* input = phi_input(*phi, to, from);
      for (const Contents::Fact& fact : contents_.all()) {
        if (fact.value == input) arriving.add({fact.location, phi, fact.is_stale});
      }
    }
    std::optional<Contents>& entry = entries_[to.index];
    if (entry && !entry->meet(arriving)) return;
    if (!entry) entry = std::move(arriving);
    is_due_[to.index] = true;
  }

  // A move of the wrong kind may copy only a part of the value.
  void run_move(const MachineInstruction& move) {
    const Location from = move.operands[0];
    if (move.result.kind == Location::slot && move.result.index >= code_.spill_slots)
      fail(format("a move writes {}, which is outside the frame", name_of_location(move.result)));
    std::vector<Contents::Fact> moved(contents_.at(from).begin(), contents_.at(from).end());
    if (from.kind == Location::constant) moved.push_back({from, code_.graph.nodes()[from.index]});
    contents_.clobber(move.result);
    for (const Contents::Fact& fact : moved) {
      if (fact.value->kind() == move.kind) contents_.add({move.result, fact.value, fact.is_stale});
    }
  }

  void run_instruction(const MachineInstruction& instruction) {
    const Node& node = *instruction.node;
    for_each_operand(node, [&](const Node* value, size_t index) {
      if (passes_arguments(node)) return expect(argument_location(node, index), value, "argument");
      const Location location = instruction.operands[index];
      if (!can_take(node, index, location))
        fail(format("it cannot take an operand from {}", name_of_location(location)));
      expect(location, value, "operand");
    });
    contents_.clobber_all(Location::scratch);
    // A callee overwrites the Java frame, and so do the slow paths, which pass their arguments in it.
    if (is_safepoint(node) || node.op == Op::unlock || node.op == Op::copy_elements)
      contents_.clobber_all(Location::frame_slot);
    if (is_like_call(node)) contents_.clobber_all(Location::reg);
    if (state_of(node) != nullptr) check_site(code_.sites.sites.at(instruction.site));
    if (instruction.result.kind == Location::none) return;
    if (!is_register_for(instruction.result, node.kind()))
      fail(format("it cannot put its result in {}", name_of_location(instruction.result)));
    contents_.clobber(instruction.result);
    contents_.add({instruction.result, &node});
  }

  bool can_take(const Node& node, size_t operand, Location location) const {
    const Node* value = node.operand(operand)->uncast();
    if (location.kind == Location::constant)
      return value->op == Op::constant && back_end_.takes_constant(node, operand);
    return location.kind == Location::slot ? back_end_.takes_slot(node, operand)
                                           : is_register_for(location, value->kind());
  }

  // The frame may be deoptimised after a collection, so its state is read last.
  void check_site(const CodeSite& site) {
    std::span<const ValuePlace> places = std::span(code_.sites.places).subspan(site.first_place);
    if (is_safepoint(*node_)) collect(places.first(site.reference_count));
    places = places.subspan(site.reference_count);
    const SiteScope* scope = site.scope;
    for (const StateNode* state = state_of(*node_); state != nullptr; state = state->caller()) {
      if (scope == nullptr || !describes(*scope, *state)) fail("its site describes another frame than its state does");
      for_each_operand(*state, [&](const Node* value, size_t slot) { expect_in_table(places[slot], *value); });
      places = places.subspan(scope->slot_count);
      scope = scope->outer();
    }
    const ObjectStateNode* state = state_of(*node_)->objects();
    for (const SiteObject& object : code_.sites.objects_at(site)) {
      if (state == nullptr || state->locks != object.locks)
        fail("its site describes other objects than its state does");
      for_each_operand(*state, [&](const Node* value, size_t index) {
        expect_in_table(code_.sites.places[object.first_place + index], *value);
      });
      state = state->next();
    }
    if (state != nullptr) fail("its site leaves out an object");
  }

  bool describes(const SiteScope& scope, const StateNode& state) const {
    return scope.method == state.method && scope.bci == state.bci && scope.lock_count == state.lock_count &&
           scope.resumption == state.resumption && scope.slot_count == state.operand_count() &&
           (scope.outer() == nullptr) == (state.caller() == nullptr) && scope.frame_slots == code_.frame_slots();
  }

  void collect(std::span<const ValuePlace> reference_map) {
    std::vector<Location> updated;
    for (const ValuePlace place : reference_map) {
      const Location location = location_named_by(place);
      const auto is_valid = [](Contents::Fact fact) { return fact.value->type.is_reference() && !fact.is_stale; };
      if (std::ranges::none_of(contents_.at(location), is_valid))
        fail(format("its reference map names {}, which holds no valid reference", name_of_location(location)));
      if (std::ranges::count(updated, location) != 0)
        fail(format("its reference map names {} twice", name_of_location(location)));
      updated.push_back(location);
    }
    contents_.move_objects(updated);
  }

  // Nowhere for a constant.
  static Location location_named_by(ValuePlace place) {
    if (place.is_constant()) return {};
    if (place.code < 0) return {Location::reg, static_cast<uint32_t>(ValuePlace::of_register(0).code - place.code)};
    return {Location::slot, static_cast<uint32_t>(place.code - ValuePlace::of_slot(0).code)};
  }

  void expect_in_table(ValuePlace place, const Node& value) const {
    if (!place.is_constant()) return expect(location_named_by(place), &value, "state value");
    if (value.op != Op::constant || code_.sites.constant_at(place) != SiteTable::Constant::of(value.type))
      fail(format("its site has another constant in place of {}", name_of_value(value)));
  }

  void expect(Location location, const Node* value, const char* role) const {
    if (location == Location{Location::constant, value->id}) return;
    const Contents::Fact* fact = contents_.find(location, value);
    if (fact != nullptr && !fact->is_stale) return;
    const std::string subject = format("its {}, {},", role, name_of_value(*value));
    if (fact == nullptr) fail(format("{} is not in {} on every path", subject, name_of_location(location)));
    fail(format("{} is stale in {}: a reference map leaves it out", subject, name_of_location(location)));
  }

  void expect_anywhere(const Node* value) const {
    const auto holds_it = [&](Contents::Fact fact) { return fact.value == value && !fact.is_stale; };
    if (value->op != Op::constant && std::ranges::none_of(contents_.all(), holds_it))
      fail(format("{} has not been kept", name_of_value(*value)));
  }

  const BackEnd& back_end_ = Compiler::get().back_end();
  const ControlFlow& flow_;
  const MachineCode& code_;
  std::vector<std::optional<Contents>> entries_;  // By block. None until a path reaches it.
  std::vector<bool> is_due_;
  Contents contents_;
  const Node* node_ = nullptr;
};

}  // namespace

std::string find_allocation_fault(const ControlFlow& flow, const MachineCode& code) {
  try {
    AllocationChecker(flow, code).run();
    return {};
  } catch (const AllocationFault& fault) {
    return fault.text;
  }
}

}  // namespace vm::opto

// The debugger's tripwires, which send a bytecode to the interpreter.
#include "interp/tripwires.hpp"

#include "interp/translation.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {

const Tripwire* Parser::tripwire_at(Method& method, uint32_t bci) {
  if (!Tripwires::exists()) return nullptr;
  const MethodWires& wires = Translation::of(method).tripwires();
  const auto found = wires.find(bci);
  return found != wires.end() ? &found->second : nullptr;
}

void Parser::pass_tripwire() {
  constexpr float seldom = 0.01F;
  const Tripwire* wire = tripwire_at(scope_->method, scope_->bci);
  if (wire == nullptr) return;
  if (wire->object_depth == 0) return trap(TrapReason::forced);
  state_before();
  for (const Tripwire::Target& target : wire->targets) {
    if (*target.cell == Ref::null) continue;
    Node* object = peek(wire->object_depth);
    Node* watched = values_.constant(assumptions_.constant(*target.cell));
    const std::optional<bool> is_same = decide({Condition::equal}, object->type, watched->type);
    if (is_same == false) continue;
    if (target.index == Tripwire::Target::any_index) {
      check({Condition::not_equal}, object, watched, TrapReason::forced);
      continue;
    }
    Paths both;
    if (!is_same) both.push_back(split({Condition::equal}, object, watched, seldom));
    check({Condition::not_equal}, peek(wire->object_depth - 1), values_.integer(target.index), TrapReason::forced);
    both.push_back(take_path());
    path_ = merge(both);
  }
}

}  // namespace vm::opto

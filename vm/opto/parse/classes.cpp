// Resolving and initialising classes, reading their metadata, and testing objects against them.
#include "bytecode/stack_effect.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {

// Traps and returns null if the class is not resolved yet.
Klass* Parser::resolved_class(Instruction instruction) {
  Klass* klass = try_resolve_class(scope_->method.version(), instruction.pool_index());
  if (klass == nullptr) trap(TrapReason::unresolved);
  return klass;
}

// Traps and returns false if initialisation has not begun. A static initialiser may run for a long time, so while it
// does, the code gets an initialisation barrier: it tests the class's state at each use.
bool Parser::ensure_initialized(Klass* klass) {
  const ClassState state = klass->state;
  // The initialiser itself needs no barrier, since only the initialising thread runs it.
  if (state == ClassState::initialized ||
      (request_.method.holder() == klass && request_.method.name() == "<clinit>"_symbol))
    return true;
  if (state != ClassState::initializing && !has_trapped(TrapReason::unresolved)) {
    trap(TrapReason::unresolved);
    return false;
  }
  const auto offset = static_cast<uint32_t>(low_address(&klass->state) - low_address(klass));
  Node* current =
      load_in_order({Alias::any, BasicType::byte, 0, offset}, class_word(klass), nullptr, Type::any(BasicType::byte));
  Paths paths{split({Condition::not_equal}, current, values_.integer(static_cast<int>(ClassState::initialized)), 0.1F)};
  if (has_clock_) {
    // The interpreter runs an initialiser, or waits for one, since the countdown may have changed by then.
    const Type answer = Type::any(BasicType::int_);
    check({Condition::not_equal},
          call_runtime(runtime::may_use_class, std::array{class_word(klass)}, state_before(), answer),
          values_.integer(0), TrapReason::unresolved);
  } else {
    call_runtime(runtime::initialize, std::array{class_word(klass)}, state_before());
  }
  paths.push_back(take_path());
  path_ = merge(paths);
  return true;
}

Node* Parser::class_word(Klass* klass) { return values_.integer(low_address(assumptions_.use(klass))); }

// Only for a word that never changes, in a Klass or in a root.
Node* Parser::word_at(Node* address, size_t offset, BasicType kind) {
  return values_.word_at(address, static_cast<int32_t>(offset), kind);
}

// Whether the next bytecode takes only the object on top of the stack, and throws if that is null.
bool Parser::is_followed_by_use() const {
  const std::optional<Instruction> next = next_in_block();
  if (!next) return false;
  if (next->code() == Bytecode::getfield || next->code() == Bytecode::arraylength) return true;
  return next->info().is_invoke() && next->info().has_receiver() &&
         StackEffect(*next, scope_->method.pool()).popped_slots() == 1;
}

void Parser::parse_type_test(Instruction instruction) {
  Node* object = peek(1);
  const bool is_cast = instruction.code() == Bytecode::checkcast;
  Klass* klass = try_resolve_class(scope_->method.version(), instruction.pool_index());
  // Testing null does not resolve the class, so it may stay unresolved in hot code. Any other object traps.
  if (klass == nullptr) {
    check({Condition::equal}, object, values_.null(), TrapReason::unresolved);
    drop(1);
    return push(is_cast ? values_.null() : values_.integer(0));
  }
  if (is_cast) {
    // If null would fault at once, one test for it serves both bytecodes.
    if (!has_trapped(TrapReason::fault) && is_followed_by_use()) object = trap_if_null(object, TrapReason::fault);
    require(Test::fits(), object, class_word(klass), Fault::cast, object, class_word(klass));
    sharpen(object, Type::instance_of(klass));
    return;
  }
  Paths exits;
  test_instance(object, class_word(klass), 1, exits);
  rejoin(exits);
}

// Adds a path to `exits` for each answer, with a constant 0 or 1 on its stack.
void Parser::test_instance(Node* object, Node* wanted, size_t popped_slots, Paths& exits) {
  const auto answer = [&](bool is_instance) {
    drop(popped_slots);
    push(values_.integer(is_instance ? 1 : 0));
    exits.push_back(take_path());
  };
  // Answers false where the test fails. Returns whether a path remains on which it holds.
  const auto passes = [&](Test test, Node* right, float probability) {
    const std::optional<bool> outcome = decide(test, object->type, right->type);
    if (outcome == true) return true;
    Path passed = outcome ? Path() : split(test.negated(), object, right, 1 - probability);
    answer(false);
    path_ = std::move(passed);
    return !outcome;
  };
  if (!passes({Condition::not_equal}, values_.null(), 0.95F)) return;
  object = sharpen(object, Type::any(BasicType::reference).non_null());
  if (!passes(Test::fits(), wanted, 0.5)) return;
  if (wanted->type.is_constant())
    sharpen(object, Type::instance_of(from_low<Klass>(static_cast<LowAddress>(wanted->type.low))));
  answer(true);
}

}  // namespace vm::opto

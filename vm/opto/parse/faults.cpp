// A fault is first compiled as a trap, and the interpreter throws. One that has happened gets code that throws.
#include "interp/code_outline.hpp"
#include "opto/method_history.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

constexpr float fault_probability = 0.01F;

}  // namespace

bool Parser::has_trapped(TrapReason reason) const {
  return MethodHistory::has_trapped(scope_->method, scope_->bci, reason);
}

void Parser::trap(TrapReason reason, StateNode* state) {
  graph_.make_trap(path_.position(), state != nullptr ? state : state_before(), reason);
  take_path();
}

// A test that must fail is left for constant propagation, so that the path never ends in the middle of an instruction.
void Parser::check(Test test, Node* left, Node* right, TrapReason reason) {
  if (decide(test, left->type, right->type) == true) return;
  path_.control = graph_.make_check(path_.position(), test, left, right, state_before(), reason);
}

void Parser::require(Test test, Node* left, Node* right, Fault fault, Node* first, Node* second) {
  if (decide(test, left->type, right->type) == true) return;
  if (!has_trapped(TrapReason::fault)) return check(test, left, right, TrapReason::fault);
  Path passed = split(test.negated(), left, right, fault_probability);
  Node* zero = values_.integer(0);
  const std::array arguments{values_.integer(static_cast<int>(fault)), first != nullptr ? first : zero,
                             second != nullptr ? second : zero};
  call_runtime(runtime::raise, arguments, state_before());
  graph_.make_halt(path_.position());
  path_ = std::move(passed);
}

Node* Parser::non_null(Node* object) {
  require({Condition::not_equal}, object, values_.null(), Fault::null_pointer);
  return sharpen(object, Type::any(BasicType::reference).non_null());
}

// Without one, an exception that some frame must act on sends them all to the interpreter.
bool Parser::needs_handler() const {
  bool is_needed = has_trapped(TrapReason::exception);
  for (const Scope* scope = scope_; scope != nullptr && !is_needed; scope = scope->caller) {
    for_each_handler_at(scope->method.code(), scope->bci, [&](ExceptionHandler handler) {
      is_needed |= scope->profile != nullptr && scope->profile->runs_of(handler.handler) != 0;
    });
  }
  return is_needed;
}

// Ends the path.
void Parser::throw_exception(Node* exception) {
  path_.slots.resize(scope_->method.code().max_locals);
  push(exception);
  find_handler(exception);
  if (path_.control == nullptr) return;
  const bool is_synchronized = scope_->method.flags().is_synchronized();
  if (path_.lock_count != (is_synchronized ? 1 : 0)) return trap(TrapReason::locks, capture(Resumption::throwing));
  if (is_synchronized) unlock(nullptr, capture(Resumption::throwing));
  path_.slots = {exception};
  if (scope_->caller != nullptr) return scope_->throws.push_back(take_path());
  graph_.make_exit(Op::rethrow, path_.position(), path_.slots);
  take_path();
}

// Leaves the path on which none of this method's handlers takes the exception.
void Parser::find_handler(Node* exception) {
  for_each_handler_at(scope_->method.code(), scope_->bci, [&](ExceptionHandler handler) {
    if (path_.control == nullptr) return;
    Path uncaught;
    if (handler.catch_type != 0) {
      Klass* caught = try_resolve_class(scope_->method.holder(), handler.catch_type);
      if (caught == nullptr) return trap(TrapReason::unresolved, capture(Resumption::throwing));
      const std::optional<bool> outcome = decide(Test::fits(), exception->type, class_word(caught)->type);
      if (outcome == false) return;
      if (!outcome) uncaught = split(Test::fits(), exception, class_word(caught), 0.5);
      sharpen(exception, Type::instance_of(caught));
    }
    if (is_unreached(handler.handler)) {
      trap(TrapReason::unreached, capture(Resumption::throwing));
    } else {
      jump(handler.handler);
    }
    path_ = std::move(uncaught);
  });
}

}  // namespace vm::opto

// Traps and exceptions. A null check, a range check or a cast is first compiled as an uncommon trap, and the
// interpreter throws. Once it has failed at a bytecode, the next compilation has code that throws there.
#include <array>
#include <optional>
#include <utility>

#include "interp/bytecode_tracer.hpp"
#include "interp/chosen_steps.hpp"
#include "interp/frame_observer.hpp"
#include "opto/parse/parser.hpp"
#include "opto/tiers/method_history.hpp"
#include "runtime/plain_exceptions.hpp"

namespace vm::opto {
namespace {

constexpr float fault_probability = 0.01F;

// Null if there is none.
Ref prototype_for(Fault fault) {
  switch (fault) {
    case Fault::null_pointer: return prototype_of(PlainException::null_pointer);
    case Fault::index: return prototype_of(PlainException::index);
    case Fault::divide_by_zero: return prototype_of(PlainException::arithmetic);
    case Fault::cast: return prototype_of(PlainException::cast);
    case Fault::array_store: return prototype_of(PlainException::array_store);
    default: return Ref::null;
  }
}

bool drops_exception(const Scope& scope, uint32_t handler) {
  const Instruction first = scope.method.code().at(handler);
  if (first.code() == Bytecode::pop) return true;
  return first.kind() == BytecodeKind::store && !scope.flow.is_live(first.next_bci(), first.local());
}

// Whether such an exception, thrown here, is caught within the compiled method by a handler that never looks at it.
bool is_caught_unseen(const Scope* scope, const Klass* thrown) {
  std::optional<bool> is_unseen;
  for (; scope != nullptr && !is_unseen; scope = scope->caller) {
    scope->method.code().for_each_handler_at(scope->bci, [&](ExceptionHandler handler) {
      if (is_unseen) return;
      const Klass* caught =
          handler.catch_type != 0 ? try_resolve_class(scope->method.version(), handler.catch_type) : thrown;
      if (caught == nullptr) {
        is_unseen = false;
      } else if (thrown->is_subtype_of(caught)) {
        is_unseen = drops_exception(*scope, handler.handler);
      }
    });
  }
  return is_unseen.value_or(false);
}

}  // namespace

bool Parser::has_trapped(TrapReason reason) const {
  return MethodHistory::has_trapped(scope_->method, scope_->bci, reason);
}

void Parser::trap(TrapReason reason, StateNode* state) {
  graph_.make_trap(path_.position(), state != nullptr ? state : state_before(), reason);
  take_path();
}

// A check that always fails is made all the same, so that callers need not handle a path that ends within an
// instruction. Constant propagation removes what follows it.
void Parser::check(Test test, Node* left, Node* right, TrapReason reason) {
  if (decide(test, left->type, right->type) == true) return;
  path_.control = graph_.make_check(path_.position(), test, left, right, state_before(), reason);
}

void Parser::require(Test test, Node* left, Node* right, Fault fault, Node* first, Node* second) {
  if (decide(test, left->type, right->type) == true) return;
  if (!has_trapped(TrapReason::fault)) return check(test, left, right, TrapReason::fault);
  Path passed = split(test.negated(), left, right, fault_probability);
  // An exception that nobody sees need not be made. The prototype has its class, so it takes the same way to the
  // handler, even if the frame is deoptimised on the way.
  const Handle prototype(prototype_for(fault));
  if (prototype && is_caught_unseen(scope_, prototype.klass())) {
    throw_exception(values_.constant(assumptions_.constant(prototype.ref())));
  } else {
    Node* zero = values_.integer(0);
    const std::array arguments{values_.integer(static_cast<int>(fault)), first != nullptr ? first : zero,
                               second != nullptr ? second : zero};
    call_runtime(runtime::raise, arguments, state_before());
    graph_.make_halt(path_.position());
  }
  path_ = std::move(passed);
}

Node* Parser::trap_if_null(Node* object, TrapReason reason) {
  check({Condition::not_equal}, object, values_.null(), reason);
  return sharpen(object, Type::any(BasicType::reference).non_null());
}

Node* Parser::non_null(Node* object) {
  require({Condition::not_equal}, object, values_.null(), Fault::null_pointer);
  return sharpen(object, Type::any(BasicType::reference).non_null());
}

// Whether a call here gets an exceptional edge. Without one, an exception that meets a handler or a lock in this
// compiled frame deoptimises it.
bool Parser::needs_handler() const {
  bool is_needed = has_trapped(TrapReason::exception);
  for (const Scope* scope = scope_; scope != nullptr && !is_needed; scope = scope->caller) {
    scope->method.code().for_each_handler_at(scope->bci, [&](ExceptionHandler handler) {
      is_needed |= scope->profile != nullptr && scope->profile->runs_of(handler.handler) != 0;
    });
  }
  return is_needed;
}

// Ends the path, in this method's handlers or by leaving the method.
void Parser::throw_exception(Node* exception) {
  path_.slots.resize(scope_->method.code().max_locals);
  push(exception);
  if ((FrameObserver::exists() && FrameObserver::get().sees_throws()) || chosen_steps::sees_throws_in(scope_->method))
    return trap(TrapReason::forced, capture(Resumption::throwing));
  find_handler(exception);
  if (path_.control == nullptr) return;
  // The interpreter closes a gate.
  if (BytecodeTracer::opens_gate(scope_->method)) return trap(TrapReason::forced, capture(Resumption::throwing));
  if (path_.lock_count != method_lock_count()) return trap(TrapReason::locks, capture(Resumption::throwing));
  if (path_.lock_count != 0) unlock(nullptr, capture(Resumption::throwing));
  path_.slots = {exception};
  if (scope_->caller != nullptr) return scope_->throws.push_back(take_path());
  charge_all();
  graph_.make_exit(Op::rethrow, path_.position(), path_.slots);
  take_path();
}

// Tests the exception against each handler. The current path is then the one on which none takes it.
void Parser::find_handler(Node* exception) {
  scope_->method.code().for_each_handler_at(scope_->bci, [&](ExceptionHandler handler) {
    if (path_.control == nullptr) return;
    Path uncaught;
    if (handler.catch_type != 0) {
      Klass* caught = try_resolve_class(scope_->method.version(), handler.catch_type);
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

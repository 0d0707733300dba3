// Monitors. Compiled code handles only locks that are released in the reverse order of their taking.
#include "opto/parse/parser.hpp"

namespace vm::opto {

void Parser::parse_monitor(Instruction instruction) {
  if (instruction.code() == Bytecode::monitorenter) {
    Node* object = non_null(peek(1));
    drop(1);
    return lock(object, 0, Resumption::after_lock);
  }
  if (path_.lock_count == method_lock_count()) return trap(TrapReason::locks);
  unlock(peek(1), state_before());
  drop(1);
}

void Parser::lock(Node* object, uint32_t flags, Resumption resumption) {
  charge_all();
  append<LockNode>(Op::lock, {capture(resumption), object})->entry_flags = flags;
  path_.lock_count++;
}

// Releases the latest lock, and traps if that is not the object's. A null object stands for the method's own lock.
void Parser::unlock(Node* object, StateNode* state) {
  Node* mismatch = object != nullptr ? append(Op::lock_mismatch, {object}, Type::any(BasicType::int_))
                                     : append(Op::lock_mismatch, {}, Type::any(BasicType::int_));
  path_.control =
      graph_.make_check(path_.position(), {Condition::equal}, mismatch, values_.integer(0), state, TrapReason::locks);
  charge_all();
  append(Op::unlock, {});
  path_.lock_count--;
}

}  // namespace vm::opto

#pragma once

#include <cstdint>
#include <optional>

#include "bytecode/bytecodes.hpp"
#include "object/klass.hpp"

namespace vm {

// Resolution of constant-pool entries (JVMS 5.4.3), with the linking checks of the instruction that asks.
// Results and LinkageErrors are remembered. None of these initialises a class; all throw JavaException.

Klass* resolve_class(ClassVersion& from, uint16_t index);
// `code` is one of the four field instructions.
const Field* resolve_field(Method* from, Bytecode code, uint16_t index);

struct CallTarget {
  enum class Dispatch : uint8_t {
    direct,    // static, special, private or final: `method` itself
    vtable,    // the receiver's entry at method->vtable_offset()
    selector,  // the receiver's entry for `selector`
  };

  Dispatch dispatch;
  Method* method;
  const Selector* selector = nullptr;
  // A root to pass after the arguments, for invokedynamic and signature-polymorphic calls. Null for none.
  const Ref* appendix = nullptr;
};

// What a dispatched call finds in a receiver of this class. Null if that is not known yet, or if there is none.
inline Method* target_in(const Klass* klass, const CallTarget& target) {
  if (target.dispatch == CallTarget::Dispatch::selector) return klass->find_selected(*target.selector);
  return klass->is_subtype_of(target.method->holder()) ? klass->vtable_entry(target.method->vtable_offset()) : nullptr;
}

// For any of the five invoke instructions, at `bci`.
CallTarget resolve_call(Method* from, uint32_t bci);
// Whether the method that the entry names is signature-polymorphic, judged by its names alone.
bool is_signature_polymorphic(const ConstantPool& pool, uint16_t index);

// What ldc pushes: a root for a reference, and otherwise the bits of a slot.
struct Constant {
  const Ref* root = nullptr;
  Slot bits = 0;
};

Constant resolve_constant(ClassVersion& from, uint16_t index);

// For the translator, which resolves ahead what it can. These load nothing, run no Java code, allocate nothing in the
// heap and throw nothing. They give up where any of that is needed, or where the instruction would fail.
Klass* try_resolve_class(ClassVersion& from, uint16_t index);
const Field* try_resolve_field(Method* from, Bytecode code, uint16_t index);
std::optional<CallTarget> try_resolve_call(Method* from, uint32_t bci);
std::optional<Constant> try_resolve_constant(ClassVersion& from, uint16_t index);

// The text of a ClassCastException, which names both classes' modules and loaders.
std::string class_cast_message(Klass* actual, Klass* wanted);

}  // namespace vm

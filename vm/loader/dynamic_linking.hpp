#pragma once

#include <optional>

#include "loader/effort.hpp"
#include "loader/resolution.hpp"

namespace vm {

// What the library links for the VM, through the upcalls of MethodHandleNatives.

// The invokedynamic at `bci`. Each instruction is linked on its own.
std::optional<CallTarget> link_dynamic_call(Method* from, uint32_t bci, Effort effort);
// The pool entry has resolved to `polymorphic`.
std::optional<CallTarget> link_polymorphic_call(ClassVersion& from, uint16_t index, const Method& polymorphic,
                                                Effort effort);
// Runs the bootstrap method, and remembers nothing. A primitive comes in its box.
Handle compute_dynamic_constant(ClassVersion& from, uint16_t index);

// The method of a resolved MemberName; null if it has none.
Method* method_of_member_name(Handle member_name);

}  // namespace vm

#pragma once

#include "object/klass.hpp"

// java.lang.invoke.MemberName, as the VM fills it.
namespace vm {

Handle new_resolved_method_name(const Method& method);
// A MemberName's flags, as a ClassFrameInfo has them.
int32_t frame_flags_of(const Method& method);

// From a Method, Constructor or Field. Leaves it empty for a signature-polymorphic method.
void describe_reflected(Handle member_name, Handle reflected);
// As a call of exactly that method.
void describe_direct_call(Handle member_name, Method* method);

// Resolves its class, name, type and kind. A null `caller` skips access checks and loading constraints. Throws a
// LinkageError; but if `quiet_if_absent`, a member that does not exist just gives false.
bool resolve_member_name(Handle member_name, Klass* caller, bool quiet_if_absent);
// Fills in a missing name and type.
void expand_member_name(Handle member_name);

bool names_field(Handle member_name);
bool dispatches(Handle member_name);

}  // namespace vm

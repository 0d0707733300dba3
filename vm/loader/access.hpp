#pragma once

#include "loader/effort.hpp"
#include "object/klass.hpp"

namespace vm {

// Access control (JVMS 5.4.4).

// An accessor that reflection generated. It is exempt from verification and from every access check.
bool is_reflection_accessor(const Klass* klass);

bool can_access_class(Klass* from, Klass* target);
// Throws IllegalAccessError.
void check_class_access(Klass* from, Klass* target);

// `named` is the class in the reference, and `holder` the one that declares the member.
// A speculative answer may be a false no.
bool can_access_member(Klass* from, Klass* named, Klass* holder, AccessFlags flags, Effort effort);

}  // namespace vm

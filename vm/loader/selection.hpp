#pragma once

#include "loader/effort.hpp"
#include "object/klass.hpp"

namespace vm {

// What an invokespecial in `from`, which may be null, runs. runtime/java_calls.hpp declares select_method.
Method* select_special(Klass* from, Klass* named, Method* resolved, Effort effort);

// For a call that has arrived at an abstract method.
[[noreturn]] void throw_abstract_method_error(const Klass* receiver, const Method& selected);

}  // namespace vm

#pragma once

#include <functional>
#include <span>
#include <string>

#include "object/method.hpp"

namespace vm::opto {

// Makes a call of the method, and says all that a program could see of it:
//
//   returns 7 with Sample{count=1 next=#0}, [1 2 3]
//   throws java.lang.ArithmeticException(/ by zero)
//   fails at div 9: it divides by zero
//
// After `with` come the objects among the roots, and all that they reach. `#N` is the Nth object that was shown. A root
// that is a Class stands for its static fields. The fields of the library's classes are left out.
std::string observe(const Method& method, std::span<const Value> roots, const std::function<Value()>& call);

}  // namespace vm::opto

#pragma once

#include <string>

#include "object/method.hpp"

namespace vm::test {

// A static method with this code, in a new, initialised class that the code and the descriptor call "Sample".
// The class has the instance fields `int count` and `Sample next`, and the getter `final int count()`.
// The VM has the parts up to the Interpreter, and its class library is not booted.
Method& define_method(const std::string& descriptor, const std::string& code);

}  // namespace vm::test

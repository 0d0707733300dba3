#pragma once

#include <string>

#include "object/method.hpp"

namespace vm::test {

// A static method with this code, in a new, initialised class "Sample" of a VM that runs in this process.
// The class has the instance fields `int count` and `Sample next`, and the getter `final int count()`.
Method& define_method(const std::string& descriptor, const std::string& code);

}  // namespace vm::test

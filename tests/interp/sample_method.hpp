#pragma once

#include <string>

#include "object/method.hpp"

namespace vm {
struct TranslationMode;
}

namespace vm::test {

// A static method with this code, in a new, initialised class that the code and the descriptor call "Sample".
// The class has the instance fields `int count` and `Sample next`, and the getter `final int count()`.
// The VM has the parts up to the Interpreter, and its class library is not booted.
// `helper` is the code of a second static method, `helper`, which has the same descriptor.
Method& define_method(const std::string& descriptor, const std::string& code, const std::string& helper = "");

// The listing of a translation, on one line. The locals are slots 0 to 3, and the operand stack's homes start at
// slot 4.
std::string listing_of(Method& method, const TranslationMode& mode);

}  // namespace vm::test

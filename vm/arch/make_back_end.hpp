#pragma once

#include <memory>

namespace vm::opto {

class BackEnd;

// Null on an architecture that has none. It is in the back end's library, which lies above the compiler's.
std::unique_ptr<BackEnd> make_back_end();

}  // namespace vm::opto

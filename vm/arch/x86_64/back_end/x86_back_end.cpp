#include "arch/x86_64/back_end/x86_back_end.hpp"

#include "arch/make_back_end.hpp"

namespace vm::opto {

std::unique_ptr<BackEnd> make_back_end() { return std::make_unique<X86BackEnd>(); }

}  // namespace vm::opto

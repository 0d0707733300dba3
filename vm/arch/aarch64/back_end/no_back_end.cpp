#include "arch/make_back_end.hpp"
#include "opto/back_end.hpp"

namespace vm::opto {

std::unique_ptr<BackEnd> make_back_end() { return nullptr; }

}  // namespace vm::opto

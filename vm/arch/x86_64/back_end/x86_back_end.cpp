#include "arch/x86_64/back_end/x86_back_end.hpp"

#include "arch/make_back_end.hpp"

namespace vm::opto {

std::unique_ptr<BackEnd> make_back_end() { return std::make_unique<X86BackEnd>(); }

static X86BackEnd only;
bool takes_constant(const Node& node, size_t operand) { return only.takes_constant(node, operand); }
bool takes_slot(const Node& node, size_t operand) { return only.takes_slot(node, operand); }

}  // namespace vm::opto

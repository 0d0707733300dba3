#include "arch/x86_64/back_end/x86_back_end.hpp"

#include "arch/make_back_end.hpp"

namespace vm::opto {

std::unique_ptr<BackEnd> make_back_end() { return std::make_unique<X86BackEnd>(); }

static X86BackEnd only;
bool has_back_end() { return true; }
bool has_instruction_for(Op op) { return only.has_instruction_for(op); }
bool takes_constant(const Node& node, size_t operand) { return only.takes_constant(node, operand); }
bool takes_slot(const Node& node, size_t operand) { return only.takes_slot(node, operand); }
SharedCode generate_shared_code() { return only.generate_shared_code(); }
CodeAddresses emit_code(const MachineCode& code, CodeBuffer& buffer, bool with_comments) {
  return only.emit_code(code, buffer, with_comments);
}

}  // namespace vm::opto

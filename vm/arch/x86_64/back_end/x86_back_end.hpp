#pragma once

#include "arch/x86_64/back_end/conventions.hpp"
#include "opto/back_end.hpp"

namespace vm::opto {

class X86BackEnd final : public BackEnd {
 public:
  // operand_forms.cpp
  bool has_instruction_for(Op op) const override;
  VectorUnit vector_unit() const override;
  bool takes_constant(const Node& node, size_t operand) const override;
  bool takes_slot(const Node& node, size_t operand) const override;
  // shared_code.cpp
  SharedCode generate_shared_code() override;
  // emitter.cpp
  CodeAddresses emit_code(const MachineCode& code, CodeBuffer& buffer, bool with_comments) const override;

 private:
  Helpers helpers_;
};

}  // namespace vm::opto

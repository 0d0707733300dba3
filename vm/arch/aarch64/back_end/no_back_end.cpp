// For an architecture that the optimising compiler has no back end for.
#include "base/fatal.hpp"
#include "opto/back_end.hpp"

namespace vm::opto {
namespace {

[[noreturn]] void lack_back_end() { fatal("the compiler has no back end for this architecture"); }

}  // namespace

bool has_back_end() { return false; }
bool has_instruction_for(Op /*op*/) { lack_back_end(); }
bool takes_constant(const Node& /*node*/, size_t /*operand*/) { lack_back_end(); }
bool takes_slot(const Node& /*node*/, size_t /*operand*/) { lack_back_end(); }
SharedCode generate_shared_code() { lack_back_end(); }
CodeAddresses emit_code(const MachineCode& /*code*/, CodeBuffer& /*buffer*/, bool /*with_comments*/) {
  lack_back_end();
}

}  // namespace vm::opto

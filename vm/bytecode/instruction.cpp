#include "bytecode/instruction.hpp"

#include <utility>

#include "base/format.hpp"

namespace vm {
namespace {

template <typename... Args>
[[noreturn]] void cannot_decode(fmt::format_string<Args...> pattern, Args&&... arguments) {
  throw MalformedInstruction{vm::format(pattern, std::forward<Args>(arguments)...)};
}

// In 64 bits, since a switch may claim 2^32 cases.
uint64_t switch_length(Bytes rest, uint32_t bci, bool is_table) {
  const uint32_t aligned = 4 - bci % 4;
  const uint32_t header = aligned + (is_table ? 12 : 8);
  if (header > rest.size()) return header;
  const int64_t first = static_cast<int32_t>(load_u4(&rest[aligned + 4]));
  if (!is_table) {
    if (first < 0) cannot_decode("lookupswitch has {} cases", first);
    return header + 8 * first;
  }
  const int64_t last = static_cast<int32_t>(load_u4(&rest[aligned + 8]));
  if (last + 1 < first) cannot_decode("tableswitch runs from {} down to {}", first, last);
  return header + 4 * (last - first + 1);
}

}  // namespace

uint32_t Instruction::varying_length() const {
  if (is_wide_) return 2 * fixed_lengths[start_[1]];
  return switch_start() + (code() == Bytecode::tableswitch ? 12 + 4 * case_count() : 8 + 8 * case_count());
}

uint32_t checked_unusual_length(Bytes code, uint32_t bci) {
  const Bytes rest = code.subspan(bci);
  if (rest[0] >= bytecode_count) cannot_decode("{:#04x} is not an opcode", rest[0]);
  const BytecodeInfo& row = bytecode_table[rest[0]];
  if (row.kind == BytecodeKind::prefix &&
      (rest.size() == 1 || rest[1] >= bytecode_count || !bytecode_table[rest[1]].can_be_wide())) {
    cannot_decode("wide must precede a load, a store, iinc or ret");
  }
  const uint64_t length = row.is_switch() ? switch_length(rest, bci, row.format == OperandFormat::table_switch)
                                          : Instruction(code, bci).length();
  if (length > rest.size()) cannot_decode("the code ends in the middle of {}", row.name);
  return static_cast<uint32_t>(length);
}

}  // namespace vm

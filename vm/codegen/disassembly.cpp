#include "codegen/disassembly.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "base/format.hpp"
#include "base/os/companion.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/disassembler.hpp"

namespace vm {
namespace {

// Names the stub that a jump or a call goes to.
std::string target_note(std::string_view instruction, const StubCode* own) {
  const size_t operand = instruction.rfind("0x");
  const bool has_target = instruction.find_first_of(",[") == std::string_view::npos || instruction.starts_with("cb");
  if (operand == std::string_view::npos || !has_target) return {};
  const StubCode* target =
      CodeCache::get().find_stub(std::bit_cast<void*>(std::strtoull(instruction.data() + operand, nullptr, 16)));
  return target == nullptr || target == own ? "" : format("  <{}>", target->name());
}

}  // namespace

std::string disassemble_code(const CodeBlob& blob, std::span<const uint8_t> code) {
  static const auto disassemble =
      reinterpret_cast<decltype(&codelet_disassemble)>(companion_function("libdisassembler.so", "codelet_disassemble"));
  const StubCode* own = CodeCache::get().find_stub(code.data());
  std::string text;
  for (std::span<const uint8_t> rest = code; !rest.empty();) {
    for (const std::string_view comment : blob.comments.at(rest.data() - blob.code.data()))
      text += format("{:14};; {}\n", "", comment);
    char instruction[200] = "(data)";
    const size_t length = std::max<size_t>(disassemble(rest.data(), rest.size(), instruction, sizeof instruction), 1);
    text += format("  {:#010x}  {}{}\n", reinterpret_cast<uintptr_t>(rest.data()), instruction,
                   target_note(instruction, own));
    rest = rest.subspan(length);
  }
  return text;
}

std::string disassemble_blob(const CodeBlob& blob) {
  std::string text = format("{}  ({} bytes)\n", blob.name, blob.code.size());
  text += disassemble_code(blob, blob.section(SectionKind::instructions));
  text += disassemble_code(blob, blob.section(SectionKind::stubs));
  const std::span<const uint8_t> constants = blob.section(SectionKind::constants);
  if (!constants.empty()) text += format("{:14};; constants\n", "");
  for (size_t offset = 0; offset + sizeof(uint64_t) <= constants.size(); offset += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &constants[offset], sizeof word);
    text += format("  {:#010x}  {:#018x}\n", reinterpret_cast<uintptr_t>(&constants[offset]), word);
  }
  return text + '\n';
}

}  // namespace vm

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "codegen/code_comments.hpp"
#include "codegen/code_offsets.hpp"
#include "codegen/code_section.hpp"

namespace vm {

inline bool holds(std::span<const uint8_t> code, const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(code.data()) < code.size();
}

// Finished, executable code, and what is known about it.
struct CodeBlob {
  std::span<const uint8_t> section(SectionKind kind) const { return sections[static_cast<size_t>(kind)]; }
  // Null if the blob has no such entry.
  const uint8_t* entry(CodeOffsets::Entry which) const {
    const auto offset = offsets.get(which);
    return offset ? section(SectionKind::instructions).data() + *offset : nullptr;
  }

  std::string name;
  std::span<const uint8_t> code;  // All the sections.
  std::array<std::span<const uint8_t>, section_count> sections;
  CodeOffsets offsets;
  CodeComments comments;  // By offset in `code`.
};

}  // namespace vm

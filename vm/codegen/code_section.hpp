#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "codegen/asmjit_forward.hpp"
#include "codegen/code_comments.hpp"

namespace vm {

// In the order they are laid out. Instructions come first, so that their offsets are the blob's too.
enum class SectionKind { instructions, stubs, constants };
inline constexpr size_t section_count = 3;

// One of a CodeBuffer's three streams of bytes.
class CodeSection {
 public:
  // In a growing buffer the bytes move as they grow.
  uint8_t* begin() const;
  uint8_t* end() const { return begin() + size(); }
  size_t size() const;
  // Of a fixed buffer: the bytes that are still free.
  size_t room() const;
  // How many places in this section wait for the final layout or address.
  size_t relocation_count() const;

  // Describes what is emitted next.
  void comment(std::string_view text) {
    if constexpr (!is_product) comments_.add(size(), text);
  }

 private:
  friend class CodeBuffer;

  void use_memory(std::span<uint8_t> memory, size_t offset);

  asmjit::CodeHolder* holder_ = nullptr;
  asmjit::Section* section_ = nullptr;
  CodeComments comments_;
};

}  // namespace vm

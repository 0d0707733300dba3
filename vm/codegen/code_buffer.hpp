#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/asmjit_forward.hpp"
#include "codegen/code_blob.hpp"
#include "codegen/code_offsets.hpp"
#include "codegen/code_section.hpp"

namespace vm {

// How much of a fixed buffer's memory is set aside for the two lesser sections.
struct SectionSizes {
  size_t stubs = 0;
  size_t constants = 0;
};

// Where an assembler writes. An instruction that cannot be encoded, or does not fit, is fatal.
//
//   CodeBuffer buffer(allocate_low_pages(size));
//   asmjit::x86::Assembler assembler(&buffer.holder());
//   { StubCodeMark mark(buffer, "stubs", "answer"); assembler.mov(eax, 42); assembler.ret(); }
//   buffer.make_executable("stubs");
class CodeBuffer {
 public:
  // A growing buffer: it owns its bytes, and make_executable() packs, copies and relocates them.
  CodeBuffer();
  // A fixed buffer: code is written at its final address, in whole writable pages that outlive the buffer.
  // With a `writable_view` from map_twice(), it is written there instead, and more can follow make_executable().
  explicit CodeBuffer(std::span<uint8_t> pages, SectionSizes reserved = {}, uint8_t* writable_view = nullptr);
  CodeBuffer(const CodeBuffer&) = delete;
  CodeBuffer& operator=(const CodeBuffer&) = delete;
  ~CodeBuffer();

  bool is_fixed() const { return !pages_.empty(); }
  asmjit::CodeHolder& holder();

  CodeSection& section(SectionKind kind) { return sections_[static_cast<size_t>(kind)]; }
  CodeSection& instructions() { return section(SectionKind::instructions); }
  CodeSection& current() { return section(current_); }
  // The assembler goes on at the end of that section. It starts in the instructions.
  void switch_to(SectionKind kind, asmjit::BaseAssembler& assembler);

  // A fixed buffer has one only if room was reserved for it.
  bool has_constants_section() const;
  // The label of those 8 bytes in the constants section, which holds each value once.
  asmjit::Label constant(uint64_t bits, asmjit::BaseAssembler& assembler);

  // Describes what is emitted next.
  void comment(std::string_view text) { current().comment(text); }
  CodeOffsets& offsets() { return offsets_; }

  // Final addresses, which only a fixed buffer has: of the next byte, and of a bound label.
  uint8_t* here();
  uint8_t* address_of(const asmjit::Label& label);

  // Resolves every reference, and makes the code executable and no longer writable.
  const CodeBlob& make_executable(std::string name);
  // For a buffer with a writable view: finishes what has been emitted since then, which gets no comments. It may forget
  // any label but the `kept` ones, whose ids it then changes.
  void publish(asmjit::BaseAssembler& assembler, const std::function<std::vector<uint32_t*>()>& kept);
  // The same in two steps, for a growing buffer whose code is written through one mapping and runs in another.
  size_t pack();  // Returns the size.
  CodeBlob copy_to(uint8_t* writable, std::span<const uint8_t> executable, std::string name);

 private:
  struct Holder;

  void create_sections(uint64_t base_address);
  void renew_labels(asmjit::BaseAssembler& assembler, std::vector<uint32_t*> kept);
  uint8_t* final_address(const uint8_t* written) const { return pages_.data() + (written - writable_); }
  void place_address_table();
  void relocate(const uint8_t* base);
  void copy_sections(uint8_t* to);
  CodeBlob describe(std::string name, std::span<const uint8_t> code);

  std::unique_ptr<Holder> holder_;
  std::span<uint8_t> pages_;
  uint8_t* writable_ = nullptr;  // Where the pages are written.
  std::array<CodeSection, section_count> sections_;
  std::array<size_t, section_count> published_sizes_{};
  size_t kept_labels_ = 0;
  SectionKind current_ = SectionKind::instructions;
  CodeOffsets offsets_;
};

}  // namespace vm

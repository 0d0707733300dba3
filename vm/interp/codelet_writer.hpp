#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "codegen/code_buffer.hpp"
#include "interp/codelet_table.hpp"

namespace vm {

// Fills one fixed CodeBuffer: fast paths in its instructions section, and slow paths in its stubs section.
class CodeletWriter {
 public:
  explicit CodeletWriter(DispatchCounts& counts);

  // Whether codelets can be added after finish_first(), while others run.
  bool stays_open() const { return memory_.writable_view != nullptr; }

  StubAddresses write_stubs(bool with_tracing) { return stubs_.generate(with_tracing); }
  CodeletTable::Entry write_codelet(const Template& row, uint32_t number, bool is_traced, bool may_be_patched_in);
  // These make what has been written ready to run.
  void finish_first();
  void finish_added();

 private:
  struct Memory {
    std::span<uint8_t> pages;
    uint8_t* writable_view;
  };

  static Memory map_memory();
  LowAddress write_traced_entry();
  LowAddress write_slow_paths(LazyName name);

  const Memory memory_ = map_memory();
  CodeBuffer buffer_;
  const std::unique_ptr<MacroAssembler> masm_ = make_macro_assembler(buffer_);
  Stubs stubs_;
};

}  // namespace vm

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "codegen/code_buffer.hpp"
#include "interp/codelet_table.hpp"
#include "interp/tuning.hpp"

namespace vm {

// Fills one fixed CodeBuffer: fast paths in its instructions section, and slow paths in its stubs section.
class CodeletWriter {
 public:
  CodeletWriter(const TemplateTable& templates, DispatchCounts& counts);

  // Whether codelets can be added after finish_first(), while others run.
  bool stays_open() const { return memory_.writable_view != nullptr; }

  StubAddresses write_stubs(bool with_tracing) { return stubs_.generate(with_tracing); }
  void add_charged_entries() { has_charged_entries_ = true; }
  CodeletTable::Entry write_codelet(TemplateId id, uint32_t number, bool is_traced, bool may_be_patched_in);
  // It leaves room for all the ordinary variants.
  bool has_room_for_tuned();
  // The description lasts as long as the code.
  LowAddress write_tuned(const TunedCodelet& tuned);
  // Once the Template's first variant has been written.
  const Traits& traits(TemplateId id) const { return traits_[id.index()]; }
  // These make what has been written ready to run.
  void finish_first();
  void finish_added();

 private:
  struct Memory {
    std::span<uint8_t> pages;
    uint8_t* writable_view;
  };

  static Memory map_memory();
  void write_entries(CodeletTable::Entry& entry, bool is_traced);
  LowAddress write_slow_paths(LazyName name);

  const TemplateTable& templates_;
  std::vector<Traits> traits_;
  const Memory memory_ = map_memory();
  CodeBuffer buffer_;
  const std::unique_ptr<MacroAssembler> masm_ = make_macro_assembler(buffer_);
  Stubs stubs_;
  bool has_charged_entries_ = false;
};

}  // namespace vm

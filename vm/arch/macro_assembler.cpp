// The part of the MacroAssembler that is the same on every machine.
#include "arch/macro_assembler.hpp"

#include <asmjit/core/assembler.h>

#include "codegen/code_buffer.hpp"

namespace vm {

Label MacroAssembler::new_label() { return {assembler().newLabel().id()}; }

void MacroAssembler::bind(Label label) { assembler().bind(asmjit::Label(label.id)); }

void MacroAssembler::align_entry() { assembler().align(asmjit::AlignMode::kData, 16); }

void MacroAssembler::switch_to(SectionKind section) { buffer_.switch_to(section, assembler()); }

void MacroAssembler::emit_word(uint32_t word) { assembler().embed(&word, sizeof word); }

Label MacroAssembler::out_of_line(std::function<void()> body) {
  return out_of_line_.emplace_back(new_label(), std::move(body)).first;
}

void MacroAssembler::emit_out_of_line() {
  for (; has_out_of_line(); out_of_line_.pop_front()) {
    bind(out_of_line_.front().first);
    out_of_line_.front().second();
  }
}

}  // namespace vm

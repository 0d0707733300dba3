#include "codegen/code_section.hpp"

#include <asmjit/core/codeholder.h>

namespace vm {

uint8_t* CodeSection::begin() const { return section_->data(); }

size_t CodeSection::size() const { return section_->bufferSize(); }

size_t CodeSection::room() const { return section_->buffer().capacity() - size(); }

size_t CodeSection::relocation_count() const {
  size_t count = 0;
  for (const asmjit::RelocEntry* relocation : holder_->relocEntries()) {
    count += relocation->relocType() != asmjit::RelocType::kNone && relocation->sourceSectionId() == section_->id();
  }
  for (const asmjit::LabelEntry* label : holder_->labelEntries()) {
    for (const asmjit::LabelLink* link = label->links(); link != nullptr; link = link->next) {
      count += link->sectionId == section_->id() && link->relocId == asmjit::Globals::kInvalidId;
    }
  }
  return count;
}

void CodeSection::use_memory(std::span<uint8_t> memory, size_t offset) {
  section_->buffer() = {memory.data(), 0, memory.size(),
                        asmjit::CodeBufferFlags::kIsExternal | asmjit::CodeBufferFlags::kIsFixed};
  section_->setOffset(offset);
}

}  // namespace vm

#include "codegen/code_blob.hpp"

namespace vm {

const uint8_t* CodeBlob::entry(CodeOffsets::Entry which) const {
  const auto offset = offsets.get(which);
  return offset ? section(SectionKind::instructions).data() + *offset : nullptr;
}

}  // namespace vm

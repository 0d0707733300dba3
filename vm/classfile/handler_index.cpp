#include "classfile/handler_index.hpp"

namespace vm {

HandlerIndex::HandlerIndex(const Code& code) : code_(code) {
  constexpr size_t longest_unindexed = 4;
  if (code.handler_count <= longest_unindexed) return;
  by_region_.resize(code.bytes.size() / region_size + 1);
  for (uint16_t row = 0; row < code.handler_count; row++) {
    const ExceptionHandler handler = code.handler(row);
    for (uint32_t region = handler.start / region_size; region * region_size < handler.end; region++) {
      by_region_[region].push_back(row);
    }
  }
}

}  // namespace vm

#include "bytecode/handler_index.hpp"

namespace vm {

HandlerIndex::HandlerIndex(const MethodBody& body) : body_(body) {
  constexpr size_t longest_unindexed = 4;
  if (body.handler_count <= longest_unindexed) return;
  by_region_.resize(body.bytes.size() / region_size + 1);
  for (uint16_t row = 0; row < body.handler_count; row++) {
    const ExceptionHandler handler = body.handler(row);
    for (uint32_t region = handler.start / region_size; region * region_size < handler.end; region++) {
      by_region_[region].push_back(row);
    }
  }
}

}  // namespace vm

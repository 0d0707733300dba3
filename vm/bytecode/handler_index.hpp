#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bytecode/method_body.hpp"

namespace vm {

// Finds the exception handlers of a bci without reading all of a long table.
class HandlerIndex {
 public:
  static constexpr uint32_t region_size = 128;

  explicit HandlerIndex(const MethodBody& body);

  // In the table's order, at least each entry that covers some bci of the region that `bci` is in.
  // Returns how many there were.
  template <typename Visit>
  size_t for_each_near(uint32_t bci, Visit visit) const {
    if (by_region_.empty()) {
      for (size_t row = 0; row < body_.handler_count; row++) visit(body_.handler(row));
      return body_.handler_count;
    }
    for (const uint16_t row : by_region_[bci / region_size]) visit(body_.handler(row));
    return by_region_[bci / region_size].size();
  }

  // The same for those that cover `bci`. Returns how many it had to read.
  template <typename Visit>
  size_t for_each_at(uint32_t bci, Visit visit) const {
    return for_each_near(bci, [&](ExceptionHandler handler) {
      if (handler.covers(bci)) visit(handler);
    });
  }

 private:
  const MethodBody& body_;
  std::vector<std::vector<uint16_t>> by_region_;  // Empty for a short table.
};

}  // namespace vm

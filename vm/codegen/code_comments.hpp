#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/build_kind.hpp"

namespace vm {

// Text tied to offsets in generated code, for disassembly. Always empty in a product build.
class CodeComments {
 public:
  // Offsets are added in rising order.
  void add(size_t offset, std::string_view text) {
    if constexpr (!is_product) record(offset, text);
  }
  // Takes over the comments of code that was placed at `offset`, after all the code commented here.
  void append(CodeComments other, size_t offset);

  std::vector<std::string_view> at(size_t offset) const;
  bool empty() const { return comments_.empty(); }

 private:
  struct Comment {
    uint32_t offset;
    uint32_t text_start;
    uint32_t text_length;
  };

  void record(size_t offset, std::string_view text);

  std::vector<Comment> comments_;
  std::string texts_;  // End to end, so that a comment costs no allocation of its own.
};

}  // namespace vm

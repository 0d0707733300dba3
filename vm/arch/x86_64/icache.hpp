#pragma once

#include "codegen/abstract_icache.hpp"

namespace vm {

class ICache final : public AbstractICache {
 public:
  static constexpr size_t line_size = 64;

  ICache();
};

}  // namespace vm

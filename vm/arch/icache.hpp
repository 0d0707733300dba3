#pragma once

#include <cstddef>

#include "codegen/abstract_icache.hpp"

namespace vm {

// This machine's instruction cache.
class ICache final : public AbstractICache {
 public:
  // The smallest line of any data or instruction cache. The architecture defines it.
  static size_t line_size();

  ICache() : AbstractICache(line_size()) {}

  void initialize() override;
};

}  // namespace vm

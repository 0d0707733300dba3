#pragma once

#include "codegen/abstract_icache.hpp"

namespace vm {

class ICache final : public AbstractICache {
 public:
  // The smallest line of any data or instruction cache, as the processor gives it.
  static size_t line_size();

  ICache();
};

}  // namespace vm

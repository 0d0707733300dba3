#pragma once

#include <memory>

#include "arch/icache.hpp"
#include "codegen/code_cache.hpp"

namespace vm::test {

// With this machine's ICache, and no room for compiled methods.
struct WithCodeCache {
  CodeCache cache{std::make_unique<ICache>(), 0};
};

}  // namespace vm::test

#pragma once

#include <functional>

#include "heap/roots.hpp"

namespace vm {

// For the collector, while the world is stopped. Skips null cells.
void for_each_global_root(Strength strength, const std::function<void(Ref&)>& visit);

}  // namespace vm

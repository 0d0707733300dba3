#pragma once

#include "base/settings/options.hpp"
#include "runtime/runtime.hpp"

namespace vm {

// The part that runs a program under many schedules.
class Exploration {
 public:
  Exploration(const Options& chosen, Runtime& runtime);
};

}  // namespace vm

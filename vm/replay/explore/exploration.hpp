#pragma once

#include <memory>

#include "base/settings/options.hpp"
#include "runtime/runtime.hpp"

namespace vm {

namespace explore {
class Explorer;
}

// The part that runs a program under many schedules. docs/explore.md says how.
class Exploration {
 public:
  // Throws std::runtime_error, with a message for the user, if this process cannot be copied.
  Exploration(const Options& chosen, Runtime& runtime);
  ~Exploration();

 private:
  std::unique_ptr<explore::Explorer> explorer_;  // Null unless it is wanted.
};

}  // namespace vm

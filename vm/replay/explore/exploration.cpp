#include "replay/explore/exploration.hpp"

#include <stdexcept>

#include "base/os/process_limits.hpp"
#include "replay/explore/explorer.hpp"

namespace vm {

Exploration::Exploration(const Options& chosen, Runtime& runtime) {
  if (!chosen.exploration.is_on) return;
  if (!is_under_launcher() || !chosen.recording.records()) {
    throw std::runtime_error(
        "--exploring is only for the command that gives it.\n    Start the program with `vm explore`.");
  }
  if (data_limit() != unlimited) {
    throw std::runtime_error(
        "under `ulimit -d` the VM's stacks are shared memory, so it cannot be copied for each schedule.\n"
        "    Lift that limit, or use `ulimit -v`.");
  }
  explorer_ = std::make_unique<explore::Explorer>(runtime);
}

Exploration::~Exploration() = default;

}  // namespace vm

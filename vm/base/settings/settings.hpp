#pragma once

#include <utility>

#include "base/os/machine_share.hpp"
#include "base/part.hpp"
#include "base/settings/heap_sizes.hpp"
#include "base/settings/options.hpp"

namespace vm {

// What the user asked for, and what follows from that on this machine. The first part to be built.
class Settings : public Part<Settings> {
 public:
  explicit Settings(Options chosen) : options(std::move(chosen)) {
    // Compiling pays sooner if it takes no time from the program, or if the interpreter has to charge a clock.
    if (!options.compiler.is_threshold_given && (options.schedule.has_clock || machine.processors() > 1))
      options.compiler.compile_after /= 3;
  }

  Options options;
  MachineShare machine{options};
  const HeapSizes heap_sizes = heap_sizes_for(options, machine.memory());
};

}  // namespace vm

#pragma once

#include <cstdint>

#include "interp/access_watch.hpp"
#include "replay/explore/location.hpp"

namespace vm::explore {

// What the bytecode at an access site is about to do, as far as other threads could notice.
struct Access {
  enum class Kind {
    never,  // Nothing, now or later.
    none,
    plain,
    synchronizing,  // A volatile field, an atomic operation or a lock.
    unmatched,      // What it may race with is done by the VM, and so is never seen.
  };

  // Neighbouring locations.
  struct Range {
    Location first = Location::none;
    uint32_t count = 1;
  };

  Kind kind;
  Range range = {};
  bool writes = false;
  Range source = {.count = 0};  // What a copy reads.
};

// Loads nothing, and runs no Java code.
Access access_at(Method& method, const AccessSite& site, const Slot* frame);

// The same in every process, wherever the class was loaded.
uint32_t name_of_site(const Method& method, uint32_t bci);

}  // namespace vm::explore

#pragma once

namespace vm {

// docs/explore.md describes each.
struct ExploreOptions {
  bool is_on = false;
};

}  // namespace vm

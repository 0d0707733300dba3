#pragma once

#include <vector>

#include "object/object.hpp"

namespace vm {

// The Reference objects whose referents a trace has left to be judged later.
struct FoundReferences {
  // If this says no, the referent is strong.
  bool defer(Object* reference);
  // Empties the other.
  void take_from(FoundReferences& other);

  std::vector<Object*> soft;
  std::vector<Object*> weak;
  std::vector<Object*> finalizable;
  std::vector<Object*> phantom;
};

}  // namespace vm

#pragma once

#include <cstdint>
#include <vector>

#include "object/object.hpp"

namespace vm {

// It has all that choosing among them needs, since reading each again would miss the cache.
struct FoundSoftReference {
  int64_t last_use;
  Ref reference;
  Ref referent;
};

// The Reference objects whose referents a trace has left to be judged later.
struct FoundReferences {
  // If this says no, the referent is strong.
  bool defer(Object* reference);
  // Empties the other.
  void take_from(FoundReferences& other);

  std::vector<FoundSoftReference> soft;
  std::vector<Object*> weak;
  std::vector<Object*> finalizable;
  std::vector<Object*> phantom;
};

}  // namespace vm

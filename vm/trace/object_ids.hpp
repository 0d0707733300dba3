#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>

#include "object/object.hpp"

namespace vm {

// Numbers for objects, from 1 in the order in which closures ask. They keep nothing alive, and touch no identity hash.
// Each object has a weak root, which the collector updates. The index by address is rebuilt after a collection.
class ObjectIds {
 public:
  uint64_t id_of(Ref object);

  // If it is set, it numbers each object that is asked for the first time.
  std::function<uint64_t(Ref)> numberer;

 private:
  struct Entry {
    Ref* cell;
    uint64_t id;
  };

  void catch_up_with_collections();

  std::unordered_map<Ref, Entry> by_address_;
  uint64_t last_id_ = 0;
  uint64_t collections_ = 0;
};

}  // namespace vm

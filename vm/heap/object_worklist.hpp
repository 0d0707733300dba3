#pragma once

#include <climits>
#include <vector>

#include "base/memory/memory.hpp"
#include "object/object.hpp"

namespace vm {

// For a traversal of the stopped heap that leaves no mark in it. It hands out each object once.
class ObjectWorklist {
 public:
  // Ignores null.
  void add(Ref object) {
    if (object == Ref::null || has_had(object)) return;
    byte_of(object) |= bit_of(object);
    waiting_.push_back(object);
  }
  bool has_had(Ref object) const { return (byte_of(object) & bit_of(object)) != 0; }

  // Null if there is none.
  Object* take() {
    if (waiting_.empty()) return nullptr;
    Object* object = Object::at(waiting_.back());
    waiting_.pop_back();
    return object;
  }

 private:
  uint8_t& byte_of(Ref object) const { return seen_.begin()[static_cast<size_t>(object) / CHAR_BIT]; }
  static uint8_t bit_of(Ref object) { return 1 << static_cast<size_t>(object) % CHAR_BIT; }

  Mapping seen_{heap_reach / object_alignment / CHAR_BIT, Usage::sparse};
  std::vector<Ref> waiting_;
};

}  // namespace vm

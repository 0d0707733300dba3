#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/os/open_file.hpp"
#include "object/object.hpp"

namespace vm::debugger {

// Gives an object the same id in every process of the debugger. They share a file with the birth of each id's object.
class SharedIds {
 public:
  explicit SharedIds(OpenFile file) : file_(std::move(file)) {}

  uint64_t id_of(Ref object);
  // Null unless the id has been given out, and its object is there at this point of the run.
  Ref object_with(uint64_t id);

 private:
  void catch_up();

  OpenFile file_;
  std::vector<uint64_t> births_;
  std::unordered_map<uint64_t, uint64_t> ids_;  // By birth.
};

}  // namespace vm::debugger

#pragma once

#include "codegen/code_cache.hpp"
#include "heap/heap.hpp"
#include "loader/loader.hpp"
#include "object/metadata.hpp"
#include "runtime/runtime.hpp"

namespace vm {

// The VM that options() describes. Its parts are built in the order of the members, and each registers itself with the
// lower ones that it is given.
class VirtualMachine {
 public:
  // These throw std::runtime_error with a message for the user, or std::bad_alloc.
  static void prepare_process();
  VirtualMachine();
  // Boots the class library with the calling thread as "main", which is left safe. False if the library failed, which
  // has been reported.
  bool boot();

 private:
  CodeCache code_cache_;
  Metadata metadata_;
  Heap heap_;
  Runtime runtime_{heap_};
  Loader loader_{metadata_, runtime_.events};
};

}  // namespace vm

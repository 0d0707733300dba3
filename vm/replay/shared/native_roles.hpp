#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "object/method.hpp"

namespace vm::replay {

// What a recording does about a method that has a C function. The table is a part of the format.
enum class NativeRole : uint8_t {
  logged,  // A replay does not call it, but repeats what it did through JNI.
  rerun,   // It only asks the VM, so a replay calls it.
  // The rest are logged too.
  reads_arrays,   // It never blocks, and writes to no array that it pins.
  zlib_to_array,  // The same, but for the output, whose length is in its result.
  writes_stream,  // These three may write to standard output or standard error.
  writes_buffer,
  writes_buffers,
  transfers,  // From one descriptor to another, past the program.
  downcall,
};

NativeRole role_of_native(const Method& method);

// Remembers each native's role and name.
class Callees {
 public:
  struct Callee {
    NativeRole role;
    std::string name;
  };

  // Valid until the next collection.
  const Callee& of(const Method& method);
  // A collection may have unloaded a class.
  void forget() { known_.clear(); }

 private:
  std::unordered_map<const Method*, Callee> known_;
};

// A few bits of a call's arguments that are numbers, to find a divergence by.
uint16_t check_of_arguments(const Slot* arguments, const Method& method);

// What a call of FileOutputStream's natives is about to write, if that goes to standard output or standard error.
struct Printed {
  static Printed by(const Slot* arguments, const Method& method);
  uint32_t checksum() const;

  int descriptor = -1;
  std::string_view bytes = {};  // In the heap.
};

// 1 or 2 if the java.io.FileDescriptor is one of those, and otherwise -1.
int standard_descriptor_of(Ref descriptor);

}  // namespace vm::replay

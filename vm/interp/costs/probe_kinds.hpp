#pragma once

#include <cstdint>

namespace vm {

enum class ProbeKind : uint8_t {
  // With --measure-costs, for FirstUses.
  callback,  // The start of a method of the caller.
  catch_,
  return_,
  read,  // Of a reference or a boolean field, by the library.
  write,
  // With any gate, for the tasks that java.util.concurrent passes between threads.
  hand_over,
  take_over,
  end_of_task,
};

// Where a read or a write goes.
enum class ProbedPlace : uint8_t { none, field, static_field, element, unsafe };

// What a stream tests before it calls the runtime.
enum class ProbeTest : uint8_t { none, callback, frame, static_read, read, write };

}  // namespace vm

#pragma once

#include <cstdint>

#include "object/handle.hpp"

// The builtins of jdk.internal.perf.Perf.
namespace vm {

Handle create_long_counter(Handle perf, Handle name, int32_t variability, int32_t units, int64_t value);
Handle create_string_counter(Handle perf, Handle name, int32_t variability, int32_t units, Handle value,
                             int32_t capacity);
Handle attach_counters(Handle perf, int32_t process);
// JDK 17's form.
Handle attach_counters_as(Handle perf, Handle user, int32_t process, int32_t mode);
void detach_counters(Handle perf, Handle buffer);

}  // namespace vm

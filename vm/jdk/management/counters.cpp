#include "jdk/management/counters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/format.hpp"
#include "jdk/management/tools.hpp"
#include "object/known_library.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/recording.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

constexpr int32_t constant_variability = 1;

// Null if the memory is empty. A replay does not call `find`.
Handle buffer_over(const auto& find) {
  const std::span<uint8_t> memory = options().recording.is_replayed ? std::span<uint8_t>() : find();
  const int64_t size = recorded(std::ssize(memory));
  if (size == 0) return {};
  return construct(*known::direct_buffer_constructor, {recorded(std::bit_cast<int64_t>(memory.data())), size});
}

// The library's own timers change as each class is loaded. In a mapped file, such a write could wait for the disk.
Handle new_counter(Handle name, bool is_published, int32_t units, std::span<const uint8_t> value) {
  require_non_null(name);
  const auto publish = [&] {
    return Tools::get().publish_constant({string_text(name), static_cast<Counter::Units>(units), value});
  };
  const Handle shared = is_published ? buffer_over(publish) : Handle();
  return shared ? shared : call_java(known::wrap_bytes, {new_byte_array(value)}).handle();
}

}  // namespace

Handle create_long_counter(Handle /*perf*/, Handle name, int32_t variability, int32_t units, int64_t value) {
  if (units < static_cast<int32_t>(Counter::Units::none) || units > static_cast<int32_t>(Counter::Units::hertz) ||
      units == static_cast<int32_t>(Counter::Units::string)) {
    throw_new(known::IllegalArgumentException, format("a long counter cannot have the units {}", units));
  }
  return new_counter(name, variability == constant_variability, units,
                     std::bit_cast<std::array<uint8_t, sizeof value>>(value));
}

Handle create_string_counter(Handle /*perf*/, Handle name, int32_t variability, int32_t units, Handle value,
                             int32_t capacity) {
  if (units != static_cast<int32_t>(Counter::Units::string) || capacity < 0) {
    throw_new(known::IllegalArgumentException, "an array counter must be a string, with a length that is not negative");
  }
  std::vector<uint8_t> bytes(capacity);
  const int32_t length = std::min(require_non_null(value).length(), capacity);
  std::copy_n(value->elements<uint8_t>(), length, bytes.begin());
  return new_counter(name, variability == constant_variability && capacity != 0, units, bytes);
}

Handle attach_counters(Handle /*perf*/, int32_t process) {
  const Handle buffer = buffer_over([&] { return Tools::get().map_counters(process); });
  if (!buffer) {
    throw_new(known::IllegalArgumentException, format("process {} has no counters that this user can read", process));
  }
  return buffer;
}

// The process's id is enough to find its file.
Handle attach_counters_as(Handle perf, Handle /*user*/, int32_t process, int32_t mode) {
  if (mode != 0 && process != 0)
    throw_new(known::IllegalArgumentException, "counters can only be attached for reading");
  return attach_counters(perf, process);
}

void detach_counters(Handle /*perf*/, Handle buffer) {
  Tools::get().unmap_counters(require_non_null(buffer).get<void*>(known::buffer_address));
}

}  // namespace vm

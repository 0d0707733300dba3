#pragma once

#include <cstdint>

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "runtime/runtime.hpp"

// The Strings of messages and stack traces, which an exception that is thrown often would make or look up each time.
namespace vm {

// What a string follows from. The two low bits tell the kinds apart.
struct StringKey {
  // For a Symbol that a loaded class or a module holds.
  static StringKey of_interned(Symbol text) { return {reinterpret_cast<uintptr_t>(text.view().data()) << 2}; }
  static StringKey of_cast(const Klass* actual, const Klass* wanted) { return of(actual, low_address(wanted) | 1); }
  static StringKey of_null_message(const Method* body, uint32_t bci) { return of(body, bci << 2 | 2); }
  static StringKey of_class_name(const Klass* klass) { return of(klass, 3); }
  static StringKey of_division() { return of(nullptr, 3); }

  uint64_t bits;

 private:
  static StringKey of(const void* high, uint32_t low) { return {uint64_t{low_address(high)} << 32 | low}; }
};

// What `make` returns, now or when it was last called for that key. With a clock, what is allocated must not depend on
// what a table had room for, so it is called each time.
template <typename Make>
Handle recent_string(StringKey key, Make make) {
  if (options().schedule.has_clock) return make();
  auto& strings = Runtime::get().exception_caches.strings;
  if (const Ref* found = strings.find(key.bits)) return Handle(*found);
  const Handle made = make();
  strings.add(key.bits, made.ref());
  return made;
}

}  // namespace vm

#pragma once

#include <cstdint>

#include "base/memory/low_memory.hpp"
#include "object/method.hpp"

namespace vm {

// Names a call that is dispatched through the receiver's selector table: every invokeinterface, and an
// invokevirtual that resolves to an interface's method. Its address is the key. See Klass::selector_for.
class Selector : public LowAllocated {
 public:
  static constexpr uint32_t method_offset = 4;

  Selector(Klass* named_class, Method* method) : named_class_(low_address(named_class)), method_(low_address(method)) {}

  Klass* named_class() const { return from_low<Klass>(named_class_); }  // The receiver must be one.
  Method* method() const { return from_low<Method>(method_); }          // What resolution found.

 private:
  LowAddress named_class_;
  LowAddress method_;
};

// A selector table is open-addressed and never full. A search starts at the byte offset `selector & mask`,
// and ends at the selector or at an empty entry.
struct alignas(8) SelectorEntry {
  LowAddress selector;
  LowAddress target;
};

// How a call finds its target, in the one word that MemberName's injected `vmindex` holds.
inline uint32_t dispatch_word(const Selector& selector) { return low_address(&selector); }
inline uint32_t dispatch_word(const Method& in_vtable) { return in_vtable.vtable_offset() | 1; }

}  // namespace vm

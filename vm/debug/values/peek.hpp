#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "debug/values/members.hpp"

namespace vm::debugger {

// Reads the private fields of one of the library's objects by name. Whatever is missing reads as null or zero, so a
// half-constructed object, or a release that lacks a field, needs no test of its own.
class Peek {
 public:
  Peek() = default;
  explicit Peek(Ref object) : object_(object), klass_(object == Ref::null ? nullptr : &class_of(object)) {}
  explicit Peek(const TypedValue& value) : Peek(is_object(value) ? value.ref() : Ref::null) {}
  // The fields of subclasses of `seen_as` are passed over.
  Peek(Ref object, Klass& seen_as) : object_(object), klass_(&seen_as) {}

  explicit operator bool() const { return object_ != Ref::null; }
  Ref ref() const { return object_; }
  Klass& klass() const { return *klass_; }
  // The same object seen as that class of the library, such as "java/lang/Thread". Null if it is not one.
  Peek as(std::string_view class_name) const;

  bool has(std::string_view name) const { return object_ != Ref::null && instance_field(object_, *klass_, name); }
  Evaluated field(std::string_view name) const;
  Peek operator[](std::string_view name) const { return Peek(field(name).value); }
  int64_t number(std::string_view name) const;
  // The same, but never negative.
  size_t count(std::string_view name) const;
  // A counter that is striped, as LongAdder's is: a field, plus the `value` of each cell in an array.
  int64_t striped_sum(std::string_view base, std::string_view cells) const;

  // Of an array.
  size_t length() const;
  Evaluated element(size_t index) const;
  Peek at(size_t index) const { return Peek(element(index).value); }

 private:
  Ref object_ = Ref::null;
  Klass* klass_ = nullptr;
};

}  // namespace vm::debugger

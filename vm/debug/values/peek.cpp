#include "debug/values/peek.hpp"

#include <algorithm>

namespace vm::debugger {

Peek Peek::as(std::string_view class_name) const {
  for (Klass* each = klass_; each != nullptr; each = each->super()) {
    if (each->name() == class_name) return {object_, *each};
  }
  return {};
}

Evaluated Peek::field(std::string_view name) const {
  const Evaluated missing = {TypedValue::of(Ref::null)};
  return object_ == Ref::null ? missing : instance_field(object_, *klass_, name).value_or(missing);
}

int64_t Peek::number(std::string_view name) const {
  const TypedValue value = field(name).value;
  if (value.type == BasicType::long_) return from_slot<int64_t>(value.bits);
  return stack_type_of(value.type) == BasicType::int_ ? from_slot<int32_t>(value.bits) : 0;
}

size_t Peek::count(std::string_view name) const { return std::max<int64_t>(number(name), 0); }

int64_t Peek::striped_sum(std::string_view base, std::string_view cells) const {
  uint64_t sum = number(base);
  const Peek array = (*this)[cells];
  for (size_t i = 0; i < array.length(); i++) sum += array.at(i).number("value");
  return static_cast<int64_t>(sum);
}

size_t Peek::length() const { return object_ != Ref::null && klass_->is_array() ? Object::at(object_)->length() : 0; }

Evaluated Peek::element(size_t index) const {
  return index < length() ? array_element(object_, index) : Evaluated{TypedValue::of(Ref::null)};
}

}  // namespace vm::debugger

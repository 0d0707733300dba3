#pragma once

#include <iterator>
#include <string_view>

#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

// The parts of a class as the Java objects that reflection hands out.
namespace vm {

// An array of what `make` gives for each item.
template <typename Items, typename Make>
Handle new_array_from(Klass* component, const Items& items, Make make) {
  const Handle array = new_array_of(component, static_cast<int32_t>(std::size(items)));
  size_t index = 0;
  for (const auto& item : items) {
    const HandleScope scope;
    array.set_element(index++, make(item));
  }
  return array;
}

inline Handle new_class_array(std::span<Klass* const> classes) {
  return new_array_from(known::Class, classes, [](const Klass* klass) { return klass->mirror(); });
}

// With all its fields zero, for the VM to fill.
inline Handle new_blank(Klass* klass) {
  initialize_class(klass);
  return new_instance(klass);
}

inline Handle interned_or_null(Symbol text) { return text ? intern_string(text.view()) : Handle(); }

// The attribute's body as a byte[], or null.
inline Handle raw_attribute(const Klass* holder, const Attributes& attributes, std::string_view name) {
  const std::optional<Bytes> body = attributes.find(holder->file().pool, name);
  return body ? new_byte_array(*body) : Handle();
}

inline Handle raw_annotations(const Klass* holder, const Attributes& attributes) {
  return raw_attribute(holder, attributes, "RuntimeVisibleAnnotations");
}

inline Handle raw_type_annotations(const Klass* holder, const Attributes& attributes) {
  return raw_attribute(holder, attributes, "RuntimeVisibleTypeAnnotations");
}

}  // namespace vm

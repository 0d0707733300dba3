#pragma once

#include <optional>
#include <string_view>

#include "jdk/objects/array_building.hpp"
#include "jdk/objects/instantiation.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

// The parts of a class as the Java objects that reflection hands out.
namespace vm {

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

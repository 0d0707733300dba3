#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <string>

#include "object/handle.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

// Java arrays of references, from C++ collections.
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

inline Handle new_array_with(Klass* component, std::span<const Handle> elements) {
  return new_array_from(component, elements, std::identity());
}

inline Handle new_string_array(std::span<const std::string> texts) {
  return new_array_from(known::String, texts, [](const std::string& text) { return new_string(text); });
}

}  // namespace vm

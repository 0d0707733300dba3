#include "jdk/array_building.hpp"

#include "object/known.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

namespace vm {

Handle new_array_with(Klass* component, std::span<const Handle> elements) {
  const Handle array = new_array_of(component, static_cast<int32_t>(elements.size()));
  for (size_t i = 0; i < elements.size(); i++) array.set_element(i, elements[i]);
  return array;
}

Handle new_string_array(std::span<const std::string> texts) {
  const Handle array = new_array_of(known::String, static_cast<int32_t>(texts.size()));
  for (size_t i = 0; i < texts.size(); i++) {
    const HandleScope scope;
    array.set_element(i, new_string(texts[i]));
  }
  return array;
}

}  // namespace vm

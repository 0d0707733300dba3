#include "trace/object_view.hpp"

#include <algorithm>

#include "base/text/modified_utf8.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"

namespace vm {
namespace {

void read_string(ObjectView& view, Object& string, size_t most) {
  const Ref value = string.field<Ref>(known::string_value);
  if (value == Ref::null) return;
  Object& bytes = *Object::at(value);
  const bool is_utf16 = string.field<uint8_t>(known::string_coder) != 0;
  view.length = bytes.length() / (is_utf16 ? 2 : 1);
  view.is_cut = *view.length > most;
  std::u16string units(std::min(*view.length, most), u'\0');
  for (size_t i = 0; i < units.size(); i++) {
    units[i] = is_utf16 ? bytes.elements<char16_t>()[i] : bytes.elements<uint8_t>()[i];
  }
  view.text = encode_modified_utf8(units);
}

bool is_box(const Klass& klass) {
  constexpr std::string_view boxes[] = {"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"};
  constexpr std::string_view package = "java/lang/";
  const std::string_view name = klass.name().view();
  return name.starts_with(package) && std::count(std::begin(boxes), std::end(boxes), name.substr(package.size())) != 0;
}

TypedValue read_element(Object& array, size_t index) {
  const BasicType type = array.klass()->component_class()->value_type();
  return TypedValue::read(array, Object::elements_offset + index * size_of(type), type);
}

}  // namespace

TypedValue element_of(Ref array, size_t index) { return read_element(*Object::at(array), index); }

ObjectView::ObjectView(const TypedValue& object, size_t characters) : klass(Object::at(object.ref())->klass()) {
  const Ref ref = object.ref();
  Object& raw = object.copy != nullptr ? *object.copy : *Object::at(ref);
  if (klass->is_array()) {
    length = raw.length();
    is_cut = *length > most_elements;
    for (size_t i = 0; i < std::min(*length, most_elements); i++) elements.push_back(read_element(raw, i));
  } else if (klass->name() == "java/lang/String"_symbol) {
    read_string(*this, raw, characters);
  } else if (klass->shape == Shape::mirror) {
    mirrored = Klass::of_mirror(Handle::of_cell(&ref));
  } else if (is_box(*klass)) {
    const Field& field = *raw.klass()->find_field("value"_symbol);
    boxed = TypedValue::read(raw, field.offset, field.type);
  }
}

}  // namespace vm

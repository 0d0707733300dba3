#include "debug/values/members.hpp"

#include "base/text/modified_utf8.hpp"
#include "classfile/attributes.hpp"
#include "trace/object_view.hpp"

namespace vm::debugger {
namespace {

Evaluated field_in(Ref holder, const Field& field) {
  TypedValue value = TypedValue::read(holder, field.offset, field.type);
  value.name = field.name;
  return {value, {Storage::Kind::field, holder, &field}};
}

bool is_field_of_kind(const Field& field, bool is_static) {
  return !field.is_injected() && field.flags.is_static() == is_static;
}

const Field* declared_field(Klass& klass, std::string_view name, bool is_static) {
  for (const Field& field : klass.fields()) {
    if (field.name == name && is_field_of_kind(field, is_static)) return &field;
  }
  return nullptr;
}

// Statics are kept in the Class object, which a class lacks while it is being defined.
std::optional<Evaluated> declared_static(Klass& klass, std::string_view name) {
  const Field* field = declared_field(klass, name, true);
  if (field == nullptr || !klass.mirror()) return {};
  Evaluated found = field_in(klass.mirror().ref(), *field);
  // javac copies a constant to each of its uses, so its class may never be initialised, and the field stay zero.
  const ConstantPool& pool = klass.file().pool;
  const uint16_t constant = klass.state < ClassState::initializing ? constant_value_index(pool, *field->info) : 0;
  if (constant != 0 && field->type == BasicType::reference) {
    found.literal = std::make_shared<std::u16string>(decode_modified_utf8(pool.string(constant)));
  } else if (constant != 0) {
    found.value.bits = pool.bits(constant);
  }
  return found;
}

}  // namespace

Klass* class_mirrored_by(Ref object) {
  return class_of(object).shape == Shape::mirror ? Klass::of_mirror(Object::at(object)) : nullptr;
}

std::optional<Evaluated> instance_field(Ref object, Klass& klass, std::string_view name) {
  for (Klass* each = &klass; each != nullptr; each = each->super()) {
    if (const Field* field = declared_field(*each, name, false)) return field_in(object, *field);
  }
  return {};
}

std::optional<Evaluated> static_field(Klass& klass, std::string_view name) {
  for (Klass* each = &klass; each != nullptr; each = each->super()) {
    if (auto found = declared_static(*each, name)) return found;
  }
  for (Klass* each : klass.all_interfaces()) {
    if (auto found = declared_static(*each, name)) return found;
  }
  return {};
}

Evaluated array_element(Ref array, size_t index) {
  return {element_of(array, index), {Storage::Kind::element, array, nullptr, static_cast<int32_t>(index)}};
}

std::vector<const Field*> reachable_fields(Klass& klass) {
  std::vector<const Field*> fields;
  const auto add_fields = [&](Klass& each) {
    for (const Field& field : each.fields()) {
      if (!field.is_injected()) fields.push_back(&field);
    }
  };
  for (Klass* each = &klass; each != nullptr; each = each->super()) add_fields(*each);
  for (Klass* each : klass.all_interfaces()) add_fields(*each);
  return fields;
}

std::vector<Evaluated> shown_fields(Ref object) {
  std::vector<Evaluated> values;
  const auto add_fields = [&](Klass& klass, bool statics) {
    for (const Field& field : klass.fields()) {
      if (is_field_of_kind(field, statics)) values.push_back(field_in(object, field));
    }
  };
  if (Klass* mirrored = class_mirrored_by(object)) {
    add_fields(*mirrored, true);
    return values;
  }
  for (Klass* klass = &class_of(object); klass != nullptr; klass = klass->super()) add_fields(*klass, false);
  return values;
}

}  // namespace vm::debugger

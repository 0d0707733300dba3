#pragma once

#include <optional>

#include "classfile/attributes.hpp"
#include "object/klass.hpp"

namespace vm {

// The row of the class's InnerClasses attribute that describes the class itself.
std::optional<InnerClass> own_inner_class_row(const Klass* klass);
// Class.getModifiers
int32_t modifiers_of(Klass* klass);
// Class.getName, which it also caches in the Class object.
Handle name_string_of(const Klass* klass);
bool is_record(const Klass* klass);
// Whether even reflection may not change the field.
bool is_trusted_final(const Field& field);

}  // namespace vm

#pragma once

#include <cstdint>

#include "classfile/class_file.hpp"

// Comparing two files of one class.
namespace vm {

// What a redefinition must not change, in the order in which that is checked.
enum class ShapeChange : uint8_t {
  none,
  name,
  supertypes,
  class_flags,
  class_attribute,  // Its nest, its record components or its permitted subclasses.
  fields,
  method_flags,
  method_added,
  method_deleted,
};

ShapeChange shape_change_between(const ClassFile& old_file, const ClassFile& new_file);

// Whether the two bodies differ only in where their pools keep the constants, so that no program could tell which runs.
bool is_same_code(const ClassFile& old_file, const Code& old_code, const ClassFile& new_file, const Code& new_code);

}  // namespace vm

#pragma once

#include <optional>
#include <string_view>

#include "object/klass.hpp"

// Reflection hands annotations out as the bytes of their attributes, and the library reads the constants that those
// name later, when the class may have been redefined. So every index that it gets is one of the first version's pool,
// or of an extension of that pool which holds what later versions have added.
namespace vm {

// The attribute's body as a byte[], or null.
Handle raw_annotation_attribute(const ClassVersion& version, const Attributes& attributes, std::string_view name);

inline Handle raw_annotations(const ClassVersion& version, const Attributes& attributes) {
  return raw_annotation_attribute(version, attributes, "RuntimeVisibleAnnotations");
}

inline Handle raw_type_annotations(const ClassVersion& version, const Attributes& attributes) {
  return raw_annotation_attribute(version, attributes, "RuntimeVisibleTypeAnnotations");
}

struct AnnotationConstant {
  bool operator==(const AnnotationConstant&) const = default;

  Tag tag;
  uint64_t bits = 0;
  std::string text = {};
};

// For an index past the first version's pool.
std::optional<AnnotationConstant> added_annotation_constant(const Klass& klass, int32_t index);

}  // namespace vm

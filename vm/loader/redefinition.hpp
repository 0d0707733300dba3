#pragma once

#include <optional>
#include <span>
#include <vector>

#include "classfile/versions.hpp"
#include "object/klass.hpp"

namespace vm {

struct ClassChange {
  Klass* klass;
  std::optional<std::vector<uint8_t>> file;  // None to retransform the class.
};

struct RedefinitionRefused {
  enum class Reason : uint8_t { unmodifiable, malformed, unsupported_version, unverifiable, shape };

  Reason reason;
  ShapeChange change = ShapeChange::none;
};

bool is_modifiable(const Klass& klass);

// Changes all the classes, or else none. Frames that are running finish in their old code. The caller keeps the classes
// alive. Throws RedefinitionRefused, JavaException or std::bad_alloc.
void redefine_classes(std::span<const ClassChange> changes);

}  // namespace vm

#pragma once

#include <cstdint>

#include "base/symbol.hpp"
#include "bytecode/basic_type.hpp"
#include "classfile/access_flags.hpp"

namespace vm {

class Klass;
struct FieldInfo;

struct Field {
  bool is_injected() const { return info == nullptr; }
  const FieldInfo& newest_info() const;  // In the newest version of its class.

  Klass* holder;
  const FieldInfo* info;  // Null for a field that the VM adds, which reflection must not show.
  Symbol name;
  Symbol descriptor;
  uint32_t offset;  // In an instance; for a static, in the holder's Class object.
  AccessFlags flags;
  BasicType type;
};

}  // namespace vm

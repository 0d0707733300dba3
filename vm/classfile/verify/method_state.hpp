#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "classfile/verify/frame_types.hpp"
#include "classfile/verify/rejection.hpp"
#include "classfile/verify/type_system.hpp"

namespace vm::verify {

// One method under verification. When it is rejected, this says where, and with what types.
struct MethodState {
  MethodState(TypeSystem& type_system, const MethodInfo& verified);

  bool starts_instruction(uint32_t at) const { return at < starts.size() && starts[at] != 0; }

  TypeSystem& types;
  const ClassFile& file;
  const MethodInfo& method;
  const Code& code;
  VerificationType result;  // `top` for void.
  uint32_t argument_slots = 0;

  std::vector<uint8_t> starts;  // By bci: whether a whole, known instruction starts there.
  std::optional<uint32_t> bci;  // The instruction under inspection.
  bool frame_is_known = false;
  FrameTypes frame;  // The arguments, at first.
};

}  // namespace vm::verify

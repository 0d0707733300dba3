#include "classfile/verify/method_state.hpp"

#include "classfile/descriptor.hpp"

namespace vm::verify {

MethodState::MethodState(TypeSystem& type_system, const MethodInfo& verified)
    : types(type_system),
      file(types.file()),
      method(verified),
      code(method.code),
      starts(code.bytes.size()),
      frame(&types.budget) {
  types.budget = {};
  frame.stack.reserve(code.max_stack);
  const auto add = [&](VerificationType type) {
    frame.store(argument_slots, type);
    argument_slots += type.slots();
  };
  if (!method.flags.is_static()) {
    frame.this_is_uninitialized = method.name == "<init>"_symbol && file.super_name;
    add(frame.this_is_uninitialized ? VerificationType(VerificationType::Kind::uninitialized_this) : types.current());
  }
  const auto add_argument = [&](std::string_view descriptor) { add(types.of_descriptor(descriptor)); };
  result = types.of_descriptor(MethodDescriptor(method.descriptor.view()).for_each_parameter(add_argument));
}

}  // namespace vm::verify

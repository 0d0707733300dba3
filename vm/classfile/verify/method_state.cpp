#include "classfile/verify/method_state.hpp"

#include "classfile/descriptor.hpp"

namespace vm::verify {

MethodState::MethodState(TypeSystem& type_system, const MethodInfo& verified)
    : types(type_system), file(types.file()), method(verified), code(method.code), starts(code.bytes.size()) {
  frame.locals.reserve(code.max_locals);
  frame.stack.reserve(code.max_stack);
  if (!method.flags.is_static()) {
    frame.this_is_uninitialized = method.name == "<init>"_symbol && file.super_name;
    frame.locals.push_back(frame.this_is_uninitialized ? Type(Type::Kind::uninitialized_this) : types.current());
  }
  const auto add_argument = [&](std::string_view descriptor) {
    frame.store(static_cast<uint32_t>(frame.locals.size()), Type::of_descriptor(descriptor));
  };
  result = Type::of_descriptor(MethodDescriptor(method.descriptor.view()).for_each_parameter(add_argument));
}

}  // namespace vm::verify

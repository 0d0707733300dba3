#pragma once

#include <string_view>
#include <vector>

#include "object/klass.hpp"

namespace vm {

// The reference kinds of method handles (JVMS 5.4.3.5).
enum class ReferenceKind : uint8_t {
  get_field = 1,
  get_static,
  put_field,
  put_static,
  invoke_virtual,
  invoke_static,
  invoke_special,
  new_invoke_special,
  invoke_interface,
};

// Any loadable constant as an object, with a primitive in its box. Throws JavaException, as the two below do.
Handle resolve_boxed_constant(ClassVersion& from, uint16_t index);

// The Class or MethodType that a descriptor means in `from`, which must have access to the classes in it.
Handle resolve_field_type(Klass* from, std::string_view descriptor);
Handle resolve_method_type(Klass* from, Symbol descriptor);

// The steps of resolving a MethodType and a MethodHandle that need no object of either class.
struct MethodClasses {
  std::vector<Klass*> parameters;
  Klass* result = nullptr;
};
MethodClasses resolve_classes_of(Klass* from, Symbol descriptor);
// Null for the handle of a field.
Method* resolve_method_of_handle(ClassVersion& from, MethodHandleRef handle);

}  // namespace vm

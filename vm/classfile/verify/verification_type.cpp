#include "classfile/verify/verification_type.hpp"

#include "base/format.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"

namespace vm::verify {

bool VerificationType::is_array() const {
  if (is(Kind::one_of)) return alternatives()->name.c_str()[0] == '[';
  return is(Kind::named) && name().c_str()[0] == '[';
}

bool VerificationType::is_array_of_references() const {
  return is_array() && (is(Kind::one_of) || name().view().size() > 2);
}

std::string VerificationType::text() const {
  switch (kind()) {
    case Kind::top: return "no usable value";
    case Kind::int_: return "int";
    case Kind::float_: return "float";
    case Kind::long_: return "long";
    case Kind::double_: return "double";
    case Kind::return_address: return vm::format("return address (subroutine at {})", bci());
    case Kind::uninitialized_this: return "uninitialized this";
    case Kind::uninitialized: return vm::format("uninitialized object (new at {})", bci());
    case Kind::null: return "null";
    default: break;
  }
  std::string names;
  all_names([&](Symbol each) {
    names += (names.empty() ? "" : " or ") + escaped(source_name_of_class(each.view()));
    return true;
  });
  return names;
}

}  // namespace vm::verify

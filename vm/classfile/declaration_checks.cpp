#include <algorithm>
#include <bit>
#include <utility>

#include "classfile/descriptor.hpp"
#include "classfile/format_checks.hpp"

namespace vm {
namespace {

using A = AccessFlags;

constexpr uint16_t visibility = A::public_ | A::private_ | A::protected_;

bool has_all(AccessFlags flags, uint16_t wanted) { return (flags.bits & wanted) == wanted; }

bool has_two_visibilities(AccessFlags flags) { return std::popcount(unsigned{flags.bits} & visibility) > 1; }

bool are_legal_field_flags(AccessFlags flags, const ClassFile& file) {
  if (!file.flags.is_interface()) return !has_two_visibilities(flags) && !has_all(flags, A::final_ | A::volatile_);
  return has_all(flags, A::public_ | A::static_ | A::final_) &&
         !flags.has(A::private_ | A::protected_ | A::volatile_ | A::transient) &&
         !(file.major_version >= 49 && flags.has(A::enum_));
}

bool are_legal_method_flags(const MethodInfo& method, const ClassFile& file) {
  const AccessFlags flags = method.flags;
  if (method.name == "<clinit>"_symbol) return flags.is_static();
  const bool is_modern = file.major_version >= 49;
  uint16_t not_with_abstract = A::private_ | A::static_ | A::final_ | A::native;
  if (is_modern) not_with_abstract |= A::synchronized_ | (file.major_version <= 60 ? A::strict : 0);

  if (file.flags.is_interface()) {
    if (!is_modern) return has_all(flags, A::public_ | A::abstract) && !flags.has(A::static_ | A::final_ | A::native);
    if (file.major_version < 52 && !flags.is_abstract()) return false;
    if (!flags.has(visibility) || flags.has(A::protected_ | A::final_ | A::native | A::synchronized_)) return false;
  }
  if (has_two_visibilities(flags)) return false;
  if (method.name == "<init>"_symbol) {
    return !flags.has(A::static_ | A::final_ | A::synchronized_ | A::native | A::abstract |
                      (is_modern ? A::bridge : 0));
  }
  return !flags.is_abstract() || !flags.has(not_with_abstract);
}

void check_header(const ClassFile& file) {
  check_class_flags(file.flags, file.major_version);
  const auto check_not_array = [](Symbol name) {
    if (name.view().starts_with('[')) malformed("the array type {} cannot be defined or extended", name.view());
  };
  check_not_array(file.name);
  if (file.super_name) check_not_array(file.super_name);
  std::for_each(file.interfaces.begin(), file.interfaces.end(), check_not_array);
  if (!file.super_name && file.name != "java/lang/Object"_symbol) malformed("it has no superclass");
  if (file.flags.is_interface() && file.super_name != "java/lang/Object"_symbol) {
    malformed("the superclass of an interface must be java/lang/Object");
  }
}

void check_field(const FieldInfo& field, const ClassFile& file) {
  const std::string_view name = field.name.view();
  if (!is_legal_field_name(name)) malformed("\"{}\" is not a field name", name);
  if (!is_legal_field_descriptor(field.descriptor.view())) {
    malformed("field {} has the illegal descriptor \"{}\"", name, field.descriptor.view());
  }
  if (!are_legal_field_flags(field.flags, file)) malformed("field {} cannot have flags {:#x}", name, field.flags.bits);
}

void check_code(const MethodInfo& method, const ConstantPool& pool, uint32_t argument_slots) {
  const std::string_view name = method.name.view();
  const Code& code = method.code;
  const size_t length = code.bytes.size();
  if (length == 0 || length > 0xffff) malformed("method {} has {} bytes of code, not 1 to 65535", name, length);
  if (argument_slots > code.max_locals) {
    malformed("the arguments of {} need {} locals, but max_locals is {}", name, argument_slots, code.max_locals);
  }
  for (uint32_t i = 0; i < code.handler_count; i++) {
    const auto [start, end, handler, catch_type] = code.handler(i);
    if (start >= end || end > length) malformed("method {} guards the impossible range {} to {}", name, start, end);
    if (handler >= length) malformed("method {} has a handler at {}, beyond its code", name, handler);
    if (catch_type != 0) expect_tag(pool, catch_type, Tag::class_, "a handler's catch type");
  }
}

void check_method(const MethodInfo& method, const ClassFile& file) {
  const std::string_view name = method.name.view();
  const std::string_view descriptor = method.descriptor.view();
  if (!is_legal_method_name(name)) malformed("\"{}\" is not a method name", name);
  if (!is_legal_method_descriptor(descriptor) || (name[0] == '<' && !descriptor.ends_with(")V")) ||
      (name == "<clinit>" && file.major_version >= 51 && descriptor != "()V")) {
    malformed("method {} has the illegal descriptor \"{}\"", name, descriptor);
  }
  if (name == "<init>" && file.flags.is_interface()) malformed("an interface cannot have a constructor");
  if (!are_legal_method_flags(method, file)) malformed("method {} cannot have flags {:#x}", name, method.flags.bits);
  const uint32_t slots = MethodDescriptor(descriptor).parameter_slots() + (method.flags.is_static() ? 0 : 1);
  if (slots > 255) malformed("the arguments of {} take {} slots, and 255 is the limit", name, slots);

  const bool has_code = method.code.attributes.table != nullptr;
  if (method.flags.has(A::abstract | A::native)) {
    if (has_code) malformed("method {} is abstract or native, but has a Code attribute", name);
    return;
  }
  if (!has_code) malformed("method {} is neither abstract nor native, but has no Code attribute", name);
  check_code(method, file.pool, slots);
}

// `key` gives the two symbols that must differ between any two items.
template <typename Item, typename Key>
void check_distinct(const std::vector<Item>& items, const char* kind, Key key) {
  if (items.size() < 2) return;
  std::vector<std::pair<uintptr_t, uintptr_t>> keys;
  keys.reserve(items.size());
  const auto addresses = [&](const Item& item) {
    const NameAndType symbols = key(item);
    return std::pair(std::bit_cast<uintptr_t>(symbols.name), std::bit_cast<uintptr_t>(symbols.descriptor));
  };
  for (const Item& item : items) keys.push_back(addresses(item));
  std::sort(keys.begin(), keys.end());
  const auto twice = std::adjacent_find(keys.begin(), keys.end());
  if (twice == keys.end()) return;
  for (const Item& item : items) {
    if (addresses(item) == *twice) malformed("{} {} is declared twice", kind, key(item).name.view());
  }
}

}  // namespace

AccessFlags effective_class_flags(uint16_t bits, uint16_t major_version, bool is_nested) {
  uint16_t known =
      A::public_ | A::final_ | A::super | A::interface | A::abstract | A::synthetic | A::annotation | A::enum_;
  if (is_nested) known |= A::private_ | A::protected_ | A::static_;
  if (major_version >= 53) known |= A::module;
  AccessFlags flags{static_cast<uint16_t>(bits & known)};
  // Early compilers left the flag off.
  if (flags.is_interface() && major_version < 50) flags.bits |= A::abstract;
  return flags;
}

void check_class_flags(AccessFlags flags, uint16_t major_version) {
  const uint16_t wrong_kind = flags.is_interface() ? A::super | A::enum_ : A::annotation;
  if (has_all(flags, A::abstract | A::final_) || (flags.is_interface() && !flags.is_abstract()) ||
      (major_version >= 49 && flags.has(wrong_kind)) || flags.has(A::module)) {
    malformed("a class cannot have flags {:#x}", flags.bits);
  }
}

void check_declarations(const ClassFile& file) {
  check_header(file);
  for (const FieldInfo& field : file.fields) check_field(field, file);
  for (const MethodInfo& method : file.methods) check_method(method, file);
  const auto name_and_type = [](const auto& member) { return NameAndType{member.name, member.descriptor}; };
  check_distinct(file.interfaces, "interface", [](Symbol name) { return NameAndType{name, {}}; });
  check_distinct(file.fields, "field", name_and_type);
  check_distinct(file.methods, "method", name_and_type);
}

}  // namespace vm

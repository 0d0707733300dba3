#include "classfile/class_file.hpp"

#include <utility>

namespace vm {

uint16_t first_version_with_attribute(std::string_view name) {
  // Type annotations and MethodParameters are honoured before their time, as on HotSpot.
  if (name.starts_with("Runtime")) return 49;
  static constexpr std::pair<std::string_view, uint16_t> newer[] = {
      {"Signature", 49},     {"AnnotationDefault", 49},  {"EnclosingMethod", 49}, {"LocalVariableTypeTable", 49},
      {"StackMapTable", 50}, {"BootstrapMethods", 51},   {"NestHost", 55},        {"NestMembers", 55},
      {"Record", 60},        {"PermittedSubclasses", 61}};
  for (const auto& [known, version] : newer) {
    if (name == known) return version;
  }
  return 45;
}

std::optional<Bytes> Attributes::find(const ConstantPool& pool, std::string_view name) const {
  std::optional<Bytes> first;
  for_each(pool, [&](std::string_view found, Bytes body) {
    if (!first && found == name && pool.major_version() >= first_version_with_attribute(name)) first = body;
  });
  return first;
}

ExceptionHandler Code::handler(size_t index) const {
  const uint8_t* row = bytes.data() + bytes.size() + 2 + 8 * index;
  return {load_u2(row), load_u2(row + 2), load_u2(row + 4), load_u2(row + 6)};
}

}  // namespace vm

#include "classfile/class_file.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace vm {
namespace {

template <typename Member>
std::pair<uintptr_t, uintptr_t> search_key(const Member& member) {
  return {std::bit_cast<uintptr_t>(member.name), std::bit_cast<uintptr_t>(member.descriptor)};
}

template <typename Member>
std::vector<uint16_t> search_order(const std::vector<Member>& members) {
  constexpr size_t most_unsorted = 256;
  if (members.size() <= most_unsorted) return {};
  std::vector<uint16_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](uint16_t one, uint16_t other) { return search_key(members[one]) < search_key(members[other]); });
  return order;
}

template <typename Member>
const Member* find_member(const std::vector<Member>& members, const std::vector<uint16_t>& order, NameAndType wanted) {
  const auto matches = [&](const Member& member) {
    return member.name == wanted.name && (!wanted.descriptor || member.descriptor == wanted.descriptor);
  };
  if (order.empty()) {
    const auto found = std::find_if(members.begin(), members.end(), matches);
    return found != members.end() ? &*found : nullptr;
  }
  const auto found = std::partition_point(
      order.begin(), order.end(), [&](uint16_t index) { return search_key(members[index]) < search_key(wanted); });
  return found != order.end() && matches(members[*found]) ? &members[*found] : nullptr;
}

}  // namespace

const FieldInfo* ClassFile::find_field(Symbol wanted, Symbol descriptor) const {
  return find_member(fields, field_order, {wanted, descriptor});
}

const MethodInfo* ClassFile::find_method(Symbol wanted, Symbol descriptor) const {
  return find_member(methods, method_order, {wanted, descriptor});
}

void ClassFile::index_members() {
  field_order = search_order(fields);
  method_order = search_order(methods);
}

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

}  // namespace vm

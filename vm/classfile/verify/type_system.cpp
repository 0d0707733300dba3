#include "classfile/verify/type_system.hpp"

#include <unordered_set>

#include "classfile/descriptor.hpp"

namespace vm::verify {
namespace {

using Kind = Type::Kind;

Type component(Symbol array) { return Type::of_descriptor(array.view().substr(1)); }

template <typename Member>
std::optional<AccessFlags> flags_among(const std::vector<Member>& members, NameAndType wanted) {
  for (const Member& member : members) {
    if (member.name == wanted.name && member.descriptor == wanted.descriptor) return member.flags;
  }
  return std::nullopt;
}

}  // namespace

TypeSystem::TypeSystem(const ClassFile& file, ClassHierarchy& hierarchy)
    : file_(file), hierarchy_(hierarchy), signatures_(file.pool.size()), foreign_protected_(file.pool.size()) {}

TypeSystem::Signature TypeSystem::signature(uint16_t member_or_dynamic_index) {
  const ConstantPool& pool = file_.pool;
  const uint16_t descriptor_index = pool.second_word(pool.name_and_type_index(member_or_dynamic_index));
  CachedSignature& cached = signatures_[descriptor_index];
  if (cached.count == 0) {
    cached.first = static_cast<uint32_t>(signature_types_.size());
    const auto add = [&](std::string_view descriptor) { signature_types_.push_back(Type::of_descriptor(descriptor)); };
    const std::string_view text = pool.text(descriptor_index);
    add(text[0] == '(' ? MethodDescriptor(text).for_each_parameter(add) : text);
    cached.count = static_cast<uint32_t>(signature_types_.size()) - cached.first;
  }
  const std::span<const Type> all(&signature_types_[cached.first], cached.count);
  return {all.first(all.size() - 1), all.back()};
}

const ClassFile& TypeSystem::find(Symbol name) {
  if (name == file_.name) return file_;
  const ClassFile*& known = found_[name];
  if (known == nullptr) known = &hierarchy_.find(name);
  return *known;
}

bool TypeSystem::is_subtype(Type from, Type to) {
  if (!to.is(Kind::named) || !from.is_initialized_reference()) return false;
  return from.is(Kind::null) || from.all_names([&](Symbol name) { return is_subtype(name, to.name()); });
}

bool TypeSystem::is_subtype(Symbol from, Symbol to) {
  if (from == to || to == "java/lang/Object"_symbol) return true;
  if (Type(to).is_array()) {
    return Type(to).is_array_of_references() && Type(from).is_array_of_references() &&
           is_subtype(component(from).name(), component(to).name());
  }
  if (Type(from).is_array()) return to == "java/lang/Cloneable"_symbol || to == "java/io/Serializable"_symbol;
  const ClassFile& target = find(to);
  // Whether an object implements an interface is left to invokeinterface.
  if (target.flags.is_interface()) return true;
  for (const ClassFile* each = &find(from); each != nullptr; each = hierarchy_.super_of(*each)) {
    if (each == &target) return true;
  }
  return false;
}

Type TypeSystem::merge(Type known, Type incoming) {
  if (known == incoming) return known;
  if (!known.is_initialized_reference() || !incoming.is_initialized_reference()) return {};
  if (incoming.is(Kind::null)) return known;
  if (known.is(Kind::null)) return incoming;
  const Type object("java/lang/Object"_symbol);
  const bool are_classes = !known.is_array() && !incoming.is_array() && known != object && incoming != object;
  const bool are_alike = are_classes || (known.is_array_of_references() && incoming.is_array_of_references());
  return are_alike ? unite(known, incoming) : object;
}

// Lists share their tails, so that adding a name costs one node.
Type TypeSystem::unite(Type known, Type incoming) {
  const auto add = [&](Type type, Symbol name) {
    const Alternatives* rest =
        type.is(Kind::one_of) ? type.alternatives() : &alternatives_.emplace_front(Alternatives{type.name(), nullptr});
    return Type(&alternatives_.emplace_front(Alternatives{name, rest}));
  };
  if (incoming.is(Kind::named)) {
    return known.all_names([&](Symbol name) { return name != incoming.name(); }) ? add(known, incoming.name()) : known;
  }
  std::unordered_set<Symbol> only_known;
  known.all_names([&](Symbol name) { return only_known.insert(name).second; });
  std::vector<Symbol> added;
  incoming.all_names([&](Symbol name) {
    if (only_known.erase(name) == 0) added.push_back(name);
    return true;
  });
  if (only_known.empty() && !added.empty()) return incoming;
  for (const Symbol name : added) known = add(known, name);
  return known;
}

Type TypeSystem::element_of(Type array_of_references) {
  Type element(Kind::null);
  array_of_references.all_names([&](Symbol name) {
    element = merge(element, component(name));
    return true;
  });
  return element;
}

bool TypeSystem::is_foreign_protected(uint16_t member_index) {
  std::optional<bool>& known = foreign_protected_[member_index];
  if (!known) known = look_up_protected(member_index);
  return *known;
}

bool TypeSystem::look_up_protected(uint16_t member_index) {
  const ConstantPool& pool = file_.pool;
  const Symbol named_class = pool.class_name(pool.class_index(member_index));
  const ClassFile* holder = hierarchy_.super_of(file_);
  while (holder != nullptr && holder->name != named_class) holder = hierarchy_.super_of(*holder);
  for (; holder != nullptr; holder = hierarchy_.super_of(*holder)) {
    const NameAndType member = pool.name_and_type(member_index);
    const std::optional<AccessFlags> flags = pool.tag(member_index) == Tag::field_ref
                                                 ? flags_among(holder->fields, member)
                                                 : flags_among(holder->methods, member);
    if (flags) return flags->is_protected() && !hierarchy_.in_same_runtime_package(*holder);
  }
  return false;
}

}  // namespace vm::verify

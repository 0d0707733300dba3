#include "classfile/verify/type_system.hpp"

#include <algorithm>
#include <unordered_set>

#include "classfile/descriptor.hpp"

namespace vm::verify {
namespace {

using Kind = VerificationType::Kind;

constexpr uint32_t cost_of_a_lookup = 32;

template <typename Member>
std::optional<AccessFlags> flags_of(const Member* member) {
  return member != nullptr ? std::optional(member->flags) : std::nullopt;
}

}  // namespace

TypeSystem::TypeSystem(const ClassFile& file, ClassHierarchy& hierarchy)
    : checked_uses(file.pool.size(), Bytecode::nop),
      file_(file),
      hierarchy_(hierarchy),
      signatures_(file.pool.size()),
      foreign_protected_(file.pool.size()) {}

void TypeSystem::read_signature(uint16_t member_or_dynamic_index) {
  const ConstantPool& pool = file_.pool;
  const uint16_t descriptor_index = pool.second_word(pool.name_and_type_index(member_or_dynamic_index));
  CachedSignature& cached = signatures_[descriptor_index];
  if (cached.count == 0) {
    cached.first = static_cast<uint32_t>(signature_types_.size());
    const auto add = [&](std::string_view descriptor) { signature_types_.push_back(of_descriptor(descriptor)); };
    const std::string_view text = pool.text(descriptor_index);
    add(text[0] == '(' ? MethodDescriptor(text).for_each_parameter(add) : text);
    cached.count = static_cast<uint32_t>(signature_types_.size()) - cached.first;
  }
  signatures_[member_or_dynamic_index] = cached;
}

VerificationType TypeSystem::named(std::string_view class_or_array) {
  budget.spend(cost_of_a_lookup + class_or_array.size());
  if (const auto known = names_.find(class_or_array); known != names_.end()) return VerificationType(known->second);
  CountedSymbol name(class_or_array);
  const std::string_view text = name.view();
  return VerificationType(names_.emplace(text, std::move(name)).first->second);
}

VerificationType TypeSystem::of_descriptor(std::string_view descriptor) {
  return descriptor.size() == 1 ? VerificationType::primitive(basic_type_of(descriptor[0]))
                                : named(class_name_of_descriptor(descriptor));
}

const ClassFile& TypeSystem::find(Symbol name) {
  if (name == file_.name) return file_;
  const ClassFile*& known = found_[name];
  if (known == nullptr) known = &hierarchy_.find(name);
  return *known;
}

bool TypeSystem::is_subtype(VerificationType from, VerificationType to) {
  if (!to.is(Kind::named) || !from.is_initialized_reference()) return false;
  return from.is(Kind::null) || from.all_names([&](Symbol name) { return is_subtype(name, to.name()); });
}

bool TypeSystem::is_subtype(Symbol from, Symbol to) {
  budget.spend(cost_of_a_lookup);
  if (from == to || to == "java/lang/Object"_symbol) return true;
  if (VerificationType(to).is_array()) {
    return VerificationType(to).is_array_of_references() && VerificationType(from).is_array_of_references() &&
           is_subtype(component(from).name(), component(to).name());
  }
  if (VerificationType(from).is_array())
    return to == "java/lang/Cloneable"_symbol || to == "java/io/Serializable"_symbol;
  const ClassFile& target = find(to);
  // Whether an object implements an interface is left to invokeinterface.
  return target.flags.is_interface() || is_subclass(find(from), target);
}

bool TypeSystem::is_subclass(const ClassFile& from, const ClassFile& to) {
  constexpr int longest_forgotten_walk = 8;
  if (distant_superclasses_.contains({&from, &to})) return true;
  int distance = 0;
  for (const ClassFile* each = &from; each != &to; each = hierarchy_.super_of(*each), distance++) {
    if (each == nullptr) return false;
    budget.spend(cost_of_a_lookup);
  }
  if (distance > longest_forgotten_walk) distant_superclasses_.emplace(&from, &to);
  return true;
}

VerificationType TypeSystem::merge(VerificationType known, VerificationType incoming) {
  if (known == incoming) return known;
  if (!known.is_initialized_reference() || !incoming.is_initialized_reference()) return {};
  if (incoming.is(Kind::null)) return known;
  if (known.is(Kind::null)) return incoming;
  const VerificationType object("java/lang/Object"_symbol);
  const bool are_classes = !known.is_array() && !incoming.is_array() && known != object && incoming != object;
  const bool are_alike = are_classes || (known.is_array_of_references() && incoming.is_array_of_references());
  return are_alike ? unite(known, incoming) : object;
}

// Lists share their tails, so that adding a name costs one node.
VerificationType TypeSystem::unite(VerificationType known, VerificationType incoming) {
  const auto add = [&](VerificationType type, Symbol name) {
    budget.spend(2 * sizeof(Alternatives));
    const Alternatives* rest =
        type.is(Kind::one_of) ? type.alternatives() : &alternatives_.emplace_front(Alternatives{type.name(), nullptr});
    return VerificationType(&alternatives_.emplace_front(Alternatives{name, rest}));
  };
  if (incoming.is(Kind::named)) {
    const auto is_another = [&](Symbol name) {
      budget.spend(2);
      return name != incoming.name();
    };
    return known.all_names(is_another) ? add(known, incoming.name()) : known;
  }
  std::unordered_set<Symbol> only_known;
  known.all_names([&](Symbol name) { return only_known.insert(name).second; });
  std::vector<Symbol> added;
  budget.spend(only_known.size() * cost_of_a_lookup);
  incoming.all_names([&](Symbol name) {
    budget.spend(cost_of_a_lookup);
    if (only_known.erase(name) == 0) added.push_back(name);
    return true;
  });
  if (only_known.empty() && !added.empty()) return incoming;
  for (const Symbol name : added) known = add(known, name);
  return known;
}

VerificationType TypeSystem::element_of(VerificationType array_of_references) {
  VerificationType element(Kind::null);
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
  if (superclasses_.empty()) {
    std::vector<const ClassFile*> all;
    for (const ClassFile* each = &file_; (each = hierarchy_.super_of(*each)) != nullptr;) all.push_back(each);
    superclasses_ = std::move(all);
  }
  const auto is_named = [&](const ClassFile* each) { return each->name == named_class; };
  for (auto next = std::find_if(superclasses_.begin(), superclasses_.end(), is_named); next != superclasses_.end();) {
    const ClassFile& holder = **next++;
    const auto [name, descriptor] = pool.name_and_type(member_index);
    const std::optional<AccessFlags> flags = pool.tag(member_index) == Tag::field_ref
                                                 ? flags_of(holder.find_field(name, descriptor))
                                                 : flags_of(holder.find_method(name, descriptor));
    if (flags) return flags->is_protected() && !hierarchy_.in_same_runtime_package(holder);
  }
  return false;
}

}  // namespace vm::verify

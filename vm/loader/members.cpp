#include "loader/members.hpp"

#include <algorithm>

namespace vm {
namespace {

// `declared` gives a class's own matching field, or null.
template <typename Declared>
Field* search_fields(Klass* klass, const Declared& declared) {
  for (; klass != nullptr; klass = klass->super()) {
    if (Field* field = declared(klass)) return field;
    for (Klass* interface : klass->interfaces()) {
      // Descending only where there is a match keeps a lattice of interfaces from taking exponential time.
      const auto inherited = interface->all_interfaces();
      if (declared(interface) != nullptr || std::any_of(inherited.begin(), inherited.end(), declared)) {
        return search_fields(interface, declared);
      }
    }
  }
  return nullptr;
}

Field* declared_field(Klass* klass, Symbol name, Symbol descriptor) {
  Field* field = klass->find_field(name, descriptor);
  return field != nullptr && !field->is_injected() ? field : nullptr;
}

// JVMS 5.4.3.3 leaves the choice open, but it shows in messages, handles and loading constraints. HotSpot looks first
// at the methods that the supertypes inherit, and then at those that the direct interfaces declare.
Method* choose_abstract_method(const Klass* klass, Symbol name, Symbol descriptor) {
  const auto declared = [&](const Klass* interface) {
    Method* method = interface->find_method(name, descriptor);
    return method != nullptr && method->flags().is_abstract() ? method : nullptr;
  };
  const auto inherits = [&](const Klass* type) { return std::ranges::any_of(type->all_interfaces(), declared); };
  for (;;) {
    const auto direct = klass->interfaces();
    if (inherits(klass->super())) {
      klass = klass->super();
    } else if (const auto heir = std::ranges::find_if(direct, inherits); heir != direct.end()) {
      klass = *heir;
    } else {
      return declared(*std::ranges::find_if(direct, declared));
    }
  }
}

Method* lookup_in_superinterfaces(Klass* klass, Symbol name, Symbol descriptor) {
  const std::vector<Method*> candidates = most_specific_interface_methods(klass, name, descriptor);
  const auto has_body = [](const Method* method) { return !method->flags().is_abstract(); };
  const auto found = std::find_if(candidates.begin(), candidates.end(), has_body);
  if (found != candidates.end()) return *found;
  return candidates.empty() ? nullptr : choose_abstract_method(klass, name, descriptor);
}

}  // namespace

Field* lookup_field(Klass* klass, Symbol name, Symbol descriptor) {
  return search_fields(klass, [&](Klass* holder) { return declared_field(holder, name, descriptor); });
}

Field* lookup_field(Klass* klass, Symbol name, Symbol descriptor, bool is_static) {
  return search_fields(klass, [&](Klass* holder) {
    Field* field = declared_field(holder, name, descriptor);
    return field != nullptr && field->flags.is_static() == is_static ? field : nullptr;
  });
}

Method* lookup_method(Klass* klass, Symbol name, Symbol descriptor) {
  Method* declared = klass->find_method(name, descriptor);
  if (declared != nullptr || name.c_str()[0] == '<') return declared;
  for (const Klass* super = klass->super(); super != nullptr; super = super->super()) {
    Method* method = super->find_method(name, descriptor);
    if (method == nullptr) continue;
    if (!klass->is_interface() || (method->flags().is_public() && !method->flags().is_static())) return method;
  }
  return lookup_in_superinterfaces(klass, name, descriptor);
}

Method* find_in_classes(const Klass* klass, const Method& like, uint16_t excluded_flags) {
  for (; klass != nullptr; klass = klass->super()) {
    Method* method = klass->find_method(like.name(), like.descriptor());
    if (method != nullptr && !method->flags().has(excluded_flags)) return method;
  }
  return nullptr;
}

std::vector<Method*> most_specific_interface_methods(Klass* klass, Symbol name, Symbol descriptor) {
  std::vector<Method*> found;
  for (const Klass* interface : klass->all_interfaces()) {
    Method* method = interface->find_method(name, descriptor);
    if (method == nullptr || method->flags().has(AccessFlags::private_ | AccessFlags::static_)) continue;
    const auto is_more_specific = [&](const Method* other) { return other->holder()->is_subtype_of(interface); };
    if (std::any_of(found.begin(), found.end(), is_more_specific)) continue;
    std::erase_if(found, [&](const Method* other) { return interface->is_subtype_of(other->holder()); });
    found.push_back(method);
  }
  return found;
}

}  // namespace vm

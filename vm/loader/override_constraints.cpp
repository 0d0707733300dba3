#include "loader/override_constraints.hpp"

#include "loader/constraints.hpp"
#include "loader/members.hpp"
#include "loader/selection.hpp"

namespace vm {
namespace {

constexpr uint16_t not_virtual = AccessFlags::static_ | AccessFlags::private_;

void constrain_vtable(const Klass* klass) {
  const Klass* super = klass->super();
  for (uint32_t offset = sizeof(Klass); offset != super->vtable_end(); offset += sizeof(LowAddress)) {
    const Method* method = klass->vtable_entry(offset);
    if (method->holder() == klass) constrain_override(*method, *super->vtable_entry(offset));
  }
}

// For a class in which no class declares the method: its default, or else the first that an interface declares.
const Method* find_in_interfaces(Klass* klass, const Method& like) {
  if (const Method* selected = find_implementation(klass, like)) return selected;
  for (const Klass* interface : klass->all_interfaces()) {
    const Method* declared = interface->find_method(like.name(), like.descriptor());
    if (declared != nullptr && !declared->flags().has(not_virtual)) return declared;
  }
  return nullptr;
}

// A method that a superclass has only from its interfaces is in no vtable here, but is overridden all the same.
void constrain_replacement(const Method& method) {
  const Method* nearest = find_in_classes(method.holder()->super(), method, not_virtual);
  const Method* first = &method;
  while (const Method* above = find_in_classes(first->holder()->super(), method, not_virtual)) first = above;
  if (first->holder()->super() == nullptr) return;
  const Method* inherited = find_in_interfaces(first->holder()->super(), method);
  if (inherited != nullptr) constrain_override(method, nearest != nullptr ? *nearest : *inherited);
}

// For each method of the class's interfaces that has this one's name and descriptor.
void constrain_implementation(Klass* klass, const Method& like) {
  const Method* own = klass->find_method(like.name(), like.descriptor());
  if (own != nullptr && !own->flags().has(not_virtual)) constrain_replacement(*own);
  const Method* selected = find_implementation(klass, like);
  if (selected == nullptr) return;
  for (const Klass* interface : klass->all_interfaces()) {
    const Method* declared = interface->find_method(like.name(), like.descriptor());
    if (declared != nullptr && !declared->flags().has(not_virtual)) constrain_override(*selected, *declared);
  }
}

// A constraint joins two loaders, so one of its methods is in a supertype of another loader. Only those are searched.
void constrain_implementations(Klass* klass, const Klass* supertype) {
  if (&supertype->loader() == &klass->loader()) return;
  for (const Method& method : supertype->methods()) {
    if (method.flags().has(not_virtual) || method.is_constructor() || !needs_constraints(method.descriptor())) continue;
    constrain_implementation(klass, method);
  }
}

}  // namespace

void constrain_overrides(Klass* klass) {
  if (klass->is_interface()) return;
  constrain_vtable(klass);
  if (klass->all_interfaces().empty()) return;
  for (const Klass* super = klass->super(); super->super() != nullptr; super = super->super()) {
    constrain_implementations(klass, super);
  }
  for (const Klass* interface : klass->all_interfaces()) constrain_implementations(klass, interface);
}

}  // namespace vm

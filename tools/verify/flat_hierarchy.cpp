#include "flat_hierarchy.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"

namespace vm {
namespace {

bool is_virtual(const MethodInfo& method) {
  return !method.flags.has(AccessFlags::static_ | AccessFlags::private_) && method.name != "<init>"_symbol;
}

}  // namespace

std::string shown(Symbol class_name) { return escaped(with_dots(class_name.view())); }

const ClassFile& FlatHierarchy::get(Symbol name) {
  name = Symbol::of(name.view());  // The answer is remembered for longer than the verifier keeps its names.
  const ClassFile* file = name == subject_.name ? &subject_ : look_up_(name);
  if (file == nullptr) throw MissingClass{name};
  return *file;
}

// Walks the superclasses at once, as loading would, so that later walks are sure to end.
const ClassFile& FlatHierarchy::find(Symbol name) {
  const ClassFile& file = get(name);
  std::unordered_set<const ClassFile*> seen;
  for (const ClassFile* each = &file; each->super_name; each = &get(each->super_name)) {
    if (seen.insert(each).second) continue;
    throw ClassFileError("java/lang/ClassCircularityError", shown(each->name) + " is its own superclass");
  }
  return file;
}

const ClassFile* FlatHierarchy::super_of(const ClassFile& file) {
  if (!file.super_name) return nullptr;
  return &file == &subject_ ? &find(file.super_name) : &get(file.super_name);
}

bool FlatHierarchy::in_same_runtime_package(const ClassFile& other) {
  return package_of(other.name.view()) == package_of(subject_.name.view());
}

void FlatHierarchy::check_interfaces_not_circular() {
  std::unordered_set<Symbol> seen;
  for (std::vector<Symbol> pending = subject_.interfaces; !pending.empty();) {
    const Symbol name = pending.back();
    pending.pop_back();
    if (name == subject_.name) {
      throw ClassFileError("java/lang/ClassCircularityError", shown(name) + " is its own superinterface");
    }
    if (!seen.insert(name).second) continue;
    const std::vector<Symbol>& inherited = get(name).interfaces;
    pending.insert(pending.end(), inherited.begin(), inherited.end());
  }
}

// What a module exports depends on the command line, so that is left to the run.
void FlatHierarchy::check_may_extend(const ClassFile& supertype) {
  const bool is_near = in_same_runtime_package(supertype);
  if (const std::optional<std::vector<uint16_t>> permitted = permitted_subclass_indices(supertype)) {
    const auto is_subject = [&](uint16_t index) { return supertype.pool.class_name(index) == subject_.name; };
    if (std::ranges::none_of(*permitted, is_subject) || (!is_near && !subject_.flags.is_public())) {
      throw ClassFileError(
          "java/lang/IncompatibleClassChangeError",
          vm::format("{} is not permitted by the sealed {}", shown(subject_.name), shown(supertype.name)));
    }
  }
  if (is_near || supertype.flags.is_public()) return;
  throw ClassFileError("java/lang/IllegalAccessError",
                       vm::format("{} cannot inherit from {}, which is in another package and is not public",
                                  shown(subject_.name), shown(supertype.name)));
}

void FlatHierarchy::check_supertypes() {
  const auto refuse = [&](const std::string& predicate) {
    throw ClassFileError("java/lang/IncompatibleClassChangeError",
                         vm::format("{} {}", shown(subject_.name), predicate));
  };
  check_interfaces_not_circular();
  for (const Symbol name : subject_.interfaces) {
    if (!get(name).flags.is_interface()) refuse(vm::format("implements {}, which is not an interface", shown(name)));
  }
  const ClassFile* super = super_of(subject_);
  if (super != nullptr && super->flags.is_interface()) refuse("extends the interface " + shown(super->name));
  if (super != nullptr && super->flags.is_final()) refuse("extends the final class " + shown(super->name));
  if (super != nullptr) check_may_extend(*super);
  for (const Symbol name : subject_.interfaces) check_may_extend(get(name));
  for (; super != nullptr; super = super_of(*super)) {
    for (const MethodInfo& inherited : super->methods) {
      if (!inherited.flags.is_final() || !is_virtual(inherited)) continue;
      if (inherited.flags.is_package_private() && !in_same_runtime_package(*super)) continue;
      for (const MethodInfo& own : subject_.methods) {
        if (own.name != inherited.name || own.descriptor != inherited.descriptor || !is_virtual(own)) continue;
        refuse(vm::format("overrides the final method {}.{}{}", shown(super->name), escaped(own.name.view()),
                          escaped(own.descriptor.view())));
      }
    }
  }
}

}  // namespace vm

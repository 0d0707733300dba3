// Class objects, and the classes that have no class file.
#include "loader/mirrors.hpp"

#include "loader/loader.hpp"
#include "loader/modifiers.hpp"
#include "loader/module_table.hpp"
#include "object/known_releases.hpp"
#include "runtime/objects.hpp"

namespace vm {

Handle create_mirror(Klass* klass) {
  Klass* class_of_mirrors = Loader::get().class_of_mirrors;
  if (class_of_mirrors == nullptr) return {};
  const Handle mirror = new_mirror(klass, class_of_mirrors);
  mirror.set_ref(known::class_loader, klass->loader().loader_object());
  if (klass->is_array()) mirror.set_ref(known::class_component_type, klass->component_class()->mirror());
  if (known::class_declares_modifiers) {
    mirror.set<uint16_t>(known::class_modifiers, modifiers_of(klass));
    mirror.set<bool>(known::class_is_primitive, klass->is_primitive());
  }
  const ModuleRecord& module =
      klass->is_array() ? module_of(klass->component_class()) : module_of_package(klass->loader(), klass->package());
  // If the module has no object yet, defining java.base will fill the field, perhaps on another thread just now.
  if (const Handle object = module.object()) mirror.set_ref(known::class_module, object);
  return mirror;
}

// Catches up with the classes that were loaded before `class_class`, and makes the primitive classes.
void Loader::create_first_mirrors(Klass* class_class) {
  const HandleScope scope;
  class_of_mirrors = class_class;
  for (size_t index = static_cast<size_t>(BasicType::boolean); index < primitive_classes_.size(); index++) {
    const auto type = static_cast<BasicType>(index);
    if (type != BasicType::reference) primitive_classes_[index] = Klass::create_primitive(type);
  }
  for (Klass* klass : LoaderData::boot().classes()) create_mirror(klass);
}

// Of two racing threads' classes one is kept; nothing ever refers to the other.
Klass* Loader::make_array_class(Klass* component) {
  const HandleScope scope;
  Klass* made = Klass::create_array(component, known::Object, {known::Cloneable, known::Serializable});
  create_mirror(made);
  Klass* array = nullptr;
  return component->array_class.compare_exchange_strong(array, made) ? made : array;
}

}  // namespace vm

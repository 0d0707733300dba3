#include "loader/loading.hpp"

#include <optional>

#include "loader/constraints.hpp"
#include "loader/defining.hpp"
#include "loader/loader.hpp"
#include "loader/loader_tables.hpp"
#include "loader/supertypes.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"
#include "runtime/uncounted_scope.hpp"

namespace vm {
namespace {

enum class Arrays : bool { find, create };

// `find_element` takes the name of a class that is not an array.
template <typename Find>
Klass* find_class_or_array(Symbol name, Arrays arrays, Find find_element) {
  const std::string_view text = name.view();
  if (!text.starts_with('[')) return find_element(name);
  if (!is_legal_field_descriptor(text)) return nullptr;
  const size_t dimensions = text.find_first_not_of('[');
  const std::string_view element = text.substr(dimensions);
  Klass* klass = element[0] == 'L' ? find_element(CountedSymbol(class_name_of_descriptor(element)))
                                   : primitive_class(basic_type_of(element[0]));
  for (size_t i = 0; i < dimensions && klass != nullptr; i++) {
    klass = arrays == Arrays::create ? array_class_of(klass) : klass->array_class.load();
  }
  return klass;
}

// The JDK's loaders give the boot loader's answer for these names whenever it has one.
bool defers_to_boot(LoaderKind kind, Symbol name) { return kind != LoaderKind::user && is_reserved_name(name.view()); }

Klass* load_from_boot(Symbol name) {
  if (Klass* klass = LoaderTables::of(LoaderData::boot()).classes.find(name)) return klass;
  std::optional<FoundClass> found = Loader::get().boot_sources.read_class(name);
  if (!found) return nullptr;
  return define_boot_class({.bytes = std::move(found->bytes),
                            .parsed = std::move(found->parsed),
                            .name = name.view(),
                            .origin = found->origin,
                            .is_from_jdk = found->is_from_image});
}

Klass* record_initiated(LoaderData& loader, Klass* klass) {
  if (&klass->loader() == &loader) return klass;
  if (!klass->loader().is_pinned()) loader.add_root(klass->mirror());
  return record_class(loader, klass);
}

Klass* ask_loader(LoaderData& loader, Symbol name) {
  const UncountedScope uncounted;
  const Handle object = loader.loader_object();
  std::optional<ObjectLock> lock;
  if (object.get<Ref>(known::loader_parallel_lock_map) == Ref::null) {
    lock.emplace(object);
    if (Klass* klass = LoaderTables::of(loader).classes.find(name)) return klass;
  }
  const Handle mirror = call_virtual(known::loader_load_class, {object, new_string(with_dots(name.view()))}).handle();
  Klass* klass = mirror ? Klass::of_mirror(mirror) : nullptr;
  if (klass == nullptr || klass->name() != name || !klass->has_file() || klass->is_hidden()) return nullptr;
  return record_initiated(loader, klass);
}

// A miss is null from the boot loader, and usually a ClassNotFoundException from any other.
Klass* load_element(LoaderData& loader, Symbol name) {
  if (loader.is_boot()) return load_from_boot(name);
  const LoaderTables& tables = LoaderTables::of(loader);
  if (Klass* klass = tables.classes.find(name)) return klass;
  const HandleScope scope;
  check_not_circular(loader, name);
  Klass* klass = defers_to_boot(tables.kind, name) ? load_from_boot(name) : nullptr;
  if (klass == nullptr && tables.kind == LoaderKind::reflection) {
    klass = load_element(LoaderData::of(loader.loader_object().get_ref(known::loader_parent)), name);
  }
  return klass != nullptr ? record_initiated(loader, klass) : ask_loader(loader, name);
}

Klass* load_or_null(LoaderData& loader, Symbol name) {
  return find_class_or_array(name, Arrays::create,
                             [&](Symbol element) { return load_element(loader.loader(), element); });
}

}  // namespace

Klass* find_loaded_class(LoaderData& loader, Symbol name) {
  const Dictionary& classes = LoaderTables::of(loader).classes;
  return find_class_or_array(name, Arrays::find, [&](Symbol element) { return classes.find(element); });
}

Klass* predict_class(LoaderData& loader, Symbol name) {
  const LoaderTables& tables = LoaderTables::of(loader);
  return find_class_or_array(name, Arrays::find, [&](Symbol element) {
    Klass* klass = tables.classes.find(element);
    if (klass != nullptr || loader.is_boot() || !defers_to_boot(tables.kind, element)) return klass;
    return LoaderTables::of(LoaderData::boot()).classes.find(element);
  });
}

Klass* find_boot_class(Symbol name) { return load_or_null(LoaderData::boot(), name); }

Klass* load_class(LoaderData& loader, Symbol name) {
  Handle cause;
  try {
    if (Klass* klass = load_or_null(loader, name)) return klass;
  } catch (const JavaException&) {
    cause = take_pending_exception();
  }
  if (cause && !cause.klass()->is_subtype_of(known::ClassNotFoundException)) throw_exception(cause);
  throw_new(known::NoClassDefFoundError, name.view(), cause);
}

Klass* load_class_for_name(LoaderData& loader, Symbol name) {
  if (Klass* klass = load_or_null(loader, name)) return klass;
  throw_new(known::ClassNotFoundException, name.view());
}

Klass* class_of_descriptor(Klass* context, std::string_view descriptor) {
  const BasicType type = basic_type_of(descriptor[0]);
  if (type != BasicType::reference) return primitive_class(type);
  return load_class(context->loader(), CountedSymbol(class_name_of_descriptor(descriptor)));
}

bool has_security_manager() {
  return known::has_security_managers &&
         known::SystemClass->mirror().get<Ref>(known::system_security_manager) != Ref::null;
}

void check_package_access(Klass* from, LoaderData& loader, Klass* found) {
  // The manager's own code resolves classes too.
  static thread_local bool is_checking = false;
  if (loader.is_boot() || !has_security_manager() || is_checking) return;
  const HandleScope scope;
  const Handle domain = from->mirror().get_ref(*known::class_protection_domain);
  const Klass* element = found->element_class();
  if (!domain || element->is_primitive()) return;
  const UncountedScope uncounted;
  is_checking = true;
  try {
    call_java(known::loader_check_package_access, {loader.loader_object(), element->mirror(), domain});
  } catch (...) {
    is_checking = false;
    throw;
  }
  is_checking = false;
}

}  // namespace vm

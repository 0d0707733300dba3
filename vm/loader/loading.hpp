#pragma once

#include <cstdint>
#include <string_view>

#include "object/klass.hpp"

namespace vm {

// Finding classes by name (JVMS 5.3). A name has slashes, and may be an array's. The caller keeps `loader` alive,
// and that keeps the result alive. LoaderData::of gives a ClassLoader's data; a hidden class's data serves as well.

// Among the classes that `loader` has defined or initiated. Allocates nothing and throws nothing.
Klass* find_loaded_class(LoaderData& loader, Symbol name);

// The same, but also what `loader` is certain to answer without being asked.
Klass* predict_class(LoaderData& loader, Symbol name);

// Null, with no exception, if the boot loader has no such class.
Klass* find_boot_class(Symbol name);

// As resolution and JNI's FindClass do: throws NoClassDefFoundError.
Klass* load_class(LoaderData& loader, Symbol name);
// As Class.forName does: throws ClassNotFoundException.
Klass* load_class_for_name(LoaderData& loader, Symbol name);

// What a field descriptor, or V, means in `context`. Throws NoClassDefFoundError.
Klass* class_of_descriptor(Klass* context, std::string_view descriptor);

// Lets a security manager, if there is one, refuse `from` the package of a class that its loader has found.
bool has_security_manager();
void check_package_access(Klass* from, LoaderData& loader, Klass* found);

// Those that have been defined, the unloaded ones too, without arrays.
uint64_t defined_class_count();

// Whether each class is reported on standard output as it is defined. Starts as options().verbose_class.
bool is_verbose_class();
void set_verbose_class(bool verbose);

}  // namespace vm

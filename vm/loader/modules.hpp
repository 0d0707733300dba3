#pragma once

#include <vector>

#include "object/klass.hpp"

namespace vm {

// What the VM knows of modules: enough to find boot classes, to fill Class.module and to check access (JVMS 5.3.6).
// A `module` is a java.lang.Module, and a package's name has slashes. Those that change anything throw JavaException.

// `version` and `location` may be null.
void define_module(Handle module, bool is_open, Symbol version, Symbol location,
                   const std::vector<CountedSymbol>& packages);
void set_boot_unnamed_module(Handle module);
// A null `to` is every unnamed module.
void add_module_reads(Handle from, Handle to);
void export_package(Handle from, Symbol package, Handle to);
void export_package_to_all(Handle from, Symbol package);
void export_package_to_all_unnamed(Handle from, Symbol package);

// The named ones, and each loader's unnamed one.
std::vector<Handle> all_module_objects();
// Null before java.base is defined.
Handle module_object_of(Klass* klass);
// Both are null in an unnamed module; the version may be in any.
Symbol module_name_of(Klass* klass);
Symbol module_version_of(Klass* klass);

}  // namespace vm

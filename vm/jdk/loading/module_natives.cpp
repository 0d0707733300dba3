// java.lang.Module
#include "jdk/entry.hpp"
#include "loader/modules.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

CountedSymbol symbol_or_null(jstring text) {
  const Handle string = handle_of(text);
  return string ? CountedSymbol(string_text(string)) : CountedSymbol();
}

CountedSymbol package_named(Handle dotted) {
  return CountedSymbol(with_slashes(string_text(require_non_null(dotted))));
}

}  // namespace

extern "C" {

JNIEXPORT void JVM_DefineModule(JNIEnv*, jobject module, jboolean is_open, jstring version, jstring location,
                                jobjectArray package_names) {
  in_vm([&] {
    const Handle names = handle_of(package_names);
    std::vector<CountedSymbol> packages(names ? names.length() : 0);
    for (size_t i = 0; i < packages.size(); i++) {
      const HandleScope scope;
      packages[i] = package_named(names.element(i));
    }
    define_module(handle_of(module), is_open, symbol_or_null(version), symbol_or_null(location), packages);
  });
}

JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv*, jobject module) {
  in_vm([&] { set_boot_unnamed_module(handle_of(module)); });
}

JNIEXPORT void JVM_AddReadsModule(JNIEnv*, jobject from, jobject to) {
  in_vm([&] { add_module_reads(handle_of(from), handle_of(to)); });
}

JNIEXPORT void JVM_AddModuleExports(JNIEnv*, jobject from, jstring package, jobject to) {
  in_vm([&] { export_package(handle_of(from), package_named(handle_of(package)), handle_of(to)); });
}

JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv*, jobject from, jstring package) {
  in_vm([&] { export_package_to_all(handle_of(from), package_named(handle_of(package))); });
}

JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv*, jobject from, jstring package) {
  in_vm([&] { export_package_to_all_unnamed(handle_of(from), package_named(handle_of(package))); });
}

}  // extern "C"
}  // namespace vm

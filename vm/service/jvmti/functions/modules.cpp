// JVMTI: modules. The library keeps tables of its own, so changes go through it.
#include <vector>

#include "loader/modules.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

Handle checked_module(jobject module) {
  require(module != nullptr, JVMTI_ERROR_NULL_POINTER);
  const Handle object = checked_object(module);
  require(object.klass() == known::Module.get(), JVMTI_ERROR_INVALID_MODULE);
  return object;
}

void change_module(const char* method, const char* descriptor, std::initializer_list<Value> arguments) {
  const Klass* modules = load_known_class("jdk/internal/module/Modules"_symbol);
  try {
    call_java(modules->find_method(Symbol::of(method), Symbol::of(descriptor)), arguments);
  } catch (const JavaException&) {
    const Handle thrown = take_pending_exception();
    require(!thrown.klass()->is_subtype_of(known::IllegalArgumentException), JVMTI_ERROR_ILLEGAL_ARGUMENT);
    throw_exception(thrown);
  }
}

constexpr const char* with_package = "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V";

void add_reads(jobject module, jobject to) {
  change_module("addReads", "(Ljava/lang/Module;Ljava/lang/Module;)V", {checked_module(module), checked_module(to)});
}

void add_exports(jobject module, std::string_view package, jobject to) {
  change_module("addExports", with_package, {checked_module(module), new_string(package), checked_module(to)});
}

void add_opens(jobject module, std::string_view package, jobject to) {
  change_module("addOpens", with_package, {checked_module(module), new_string(package), checked_module(to)});
}

void add_uses(jobject module, Klass& service) {
  change_module("addUses", "(Ljava/lang/Module;Ljava/lang/Class;)V", {checked_module(module), service.mirror()});
}

void add_provides(jobject module, Klass& service, Klass& provider) {
  change_module("addProvides", "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/Class;)V",
                {checked_module(module), service.mirror(), provider.mirror()});
}

void is_modifiable_module(jobject module, jboolean& result) {
  checked_module(module);
  result = JNI_TRUE;
}

void get_all_modules(jint& count, jobject*& modules) { give_objects(all_module_objects(), count, modules); }

}  // namespace

void add_module_functions(FunctionTable& table) {
  table.GetAllModules = entry<get_all_modules, when_live>;
  table.AddModuleReads = entry<add_reads, when_live>;
  table.AddModuleExports = entry<add_exports, when_live>;
  table.AddModuleOpens = entry<add_opens, when_live>;
  table.AddModuleUses = entry<add_uses, when_live>;
  table.AddModuleProvides = entry<add_provides, when_live>;
  table.IsModifiableModule = entry<is_modifiable_module, when_live>;
}

}  // namespace vm::jvmti

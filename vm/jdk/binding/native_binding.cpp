#include "jdk/binding/native_binding.hpp"

#include <dlfcn.h>

#include <array>
#include <string>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/jdk_files/jdk_library.hpp"
#include "base/jdk_files/late_imports.hpp"
#include "base/settings/options.hpp"
#include "base/text/modified_utf8.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/binding/jni_invoker.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "jdk/system/child_processes.hpp"
#include "object/klass.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"
#include "runtime/uncounted_scope.hpp"

namespace vm {
namespace {

// The escapes of the JNI specification's "Resolving Native Method Names".
std::string mangled(std::string_view text) {
  std::string result;
  for (const char16_t unit : decode_modified_utf8(text)) {
    const bool is_plain = (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
    switch (unit) {
      case '/': result += '_'; break;
      case '_': result += "_1"; break;
      case ';': result += "_2"; break;
      case '[': result += "_3"; break;
      default: result += is_plain ? std::string(1, static_cast<char>(unit)) : format("_0{:04x}", uint32_t{unit});
    }
  }
  return result;
}

// The short name, then the one that tells overloads apart.
std::array<std::string, 2> jni_names_of(const Method& method) {
  const std::string name = format("Java_{}_{}", mangled(method.holder()->name().view()), mangled(method.name().view()));
  const std::string_view descriptor = method.descriptor().view();
  const std::string_view parameters = descriptor.substr(1, descriptor.size() - method.signature().result().size() - 2);
  return {name, format("{}__{}", name, mangled(parameters))};
}

// A release that checks whether a module may use natives also takes the class and the method's name, for its warning.
void* find_in_loaded_libraries(const Method& method, const std::string& symbol) {
  const Handle loader = method.holder()->loader().loader_object();
  if (!known::checks_access_to_natives) {
    return call_java(*known::loader_find_native, {loader, new_string(symbol)}).as<void*>();
  }
  return call_java(*known::loader_find_native,
                   {loader, method.holder()->mirror(), new_string(symbol), new_string(method.name().view())})
      .as<void*>();
}

// libjava is asked for both names first, because early in the boot the library cannot search yet.
void* find_by_name(const Method& method, const Natives& natives) {
  const UncountedScope uncounted;
  const HandleScope scope;
  const LoaderData& loader = method.holder()->loader();
  const std::array<std::string, 2> names = jni_names_of(method);
  for (const std::string& name : names) {
    if (void* function = loader.is_boot() ? natives.find_in_libjava(name.c_str()) : nullptr) return function;
  }
  for (const std::string& name : names) {
    void* function = find_in_loaded_libraries(method, name);
    if (function == nullptr && ToolInterface::exists()) function = ToolInterface::get().find_native(name.c_str());
    if (function == nullptr) continue;
    return Boundary::exists() ? Boundary::get().adopt_function(method, name.c_str(), function) : function;
  }
  return nullptr;
}

// The method that an agent has put in this native's place, which has the name that the native's function is known by.
const Method* wrapper_of(const Method& native) {
  std::string_view name = native.name().view();
  const std::vector<std::string> prefixes =
      ToolInterface::exists() ? ToolInterface::get().native_prefixes() : std::vector<std::string>();
  for (auto prefix = prefixes.rbegin(); prefix != prefixes.rend(); ++prefix) {
    if (name.starts_with(*prefix)) name.remove_prefix(prefix->size());
  }
  const Method* wrapper = native.holder()->find_method(CountedSymbol(name), native.descriptor());
  return wrapper != nullptr && !wrapper->flags().is_native() ? wrapper : nullptr;
}

// The error is thrown when the native method that made the call returns.
void throw_for_missing_function(const char* message) {
  if (Thread::current_or_null() == nullptr) fatal(message);
  in_vm([&] { throw_new(known::UnsatisfiedLinkError, message); });
}

}  // namespace

Natives::Natives() {
  set_missing_function_handler(throw_for_missing_function);
  libjava_ = open_jdk_library(options().jdk, "libjava.so");
  for (const std::span<const Builtin> table :
       {lang_builtins(), unsafe_access_builtins(), unsafe_builtins(), internal_builtins(), method_handle_builtins(),
        reflection_builtins(), stack_trace_builtins(), stack_walker_builtins(), continuation_builtins(),
        downcall_builtins(), upcall_builtins()}) {
    for (const Builtin& builtin : table) builtins_.emplace(Symbol::of(builtin.name), &builtin);
  }
}

NativeInvoker Natives::bind(const Method& method) const {
  if (const NativeInvoker cost = find_cost_native(method)) return cost;
  const Builtin* builtin = find_builtin(method);
  return builtin != nullptr ? builtin->invoker : jni_invoker_for(method);
}

const Builtin* Natives::find_builtin(const Method& method) const {
  if (!method.holder()->loader().is_boot()) return nullptr;
  for (auto [entry, end] = builtins_.equal_range(method.name()); entry != end; ++entry) {
    const Builtin* builtin = entry->second;
    if (method.holder()->name() == builtin->holder &&
        (builtin->descriptor == nullptr || method.descriptor() == builtin->descriptor)) {
      return builtin;
    }
  }
  return nullptr;
}

void* Natives::find_in_libjava(const char* symbol) const {
  return with_children_on_this_vm(symbol, dlsym(libjava_, symbol));
}

const JniBinding& Natives::jni_binding_of(Method* method) const {
  if (const JniBinding* binding = JniBinding::of(*method)) return *binding;
  void* function = find_by_name(*method, *this);
  if (const Method* wrapper = function == nullptr ? wrapper_of(*method) : nullptr)
    function = find_by_name(*wrapper, *this);
  if (function == nullptr) throw_new(known::UnsatisfiedLinkError, format("'{}'", method->to_string()));
  vm_events().native_function_found.post(*method, function);
  void* found = bindings_.binding_for(*method, function);
  void* registered = nullptr;
  return *static_cast<const JniBinding*>(
      method->native_function.compare_exchange_strong(registered, found) ? found : registered);
}

void Natives::set_jni_function(Method& method, void* function) const {
  method.native_function.store(function != nullptr ? bindings_.binding_for(method, function) : nullptr,
                               std::memory_order_release);
}

}  // namespace vm

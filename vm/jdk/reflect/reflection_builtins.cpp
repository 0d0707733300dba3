#include "jdk/builtins/builtins.hpp"
#include "jdk/objects/mirrors.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/reflective_arrays.hpp"
#include "jdk/reflect/reflective_calls.hpp"
#include "jdk/stacks/callers.hpp"
#include "runtime/exceptions.hpp"

namespace vm {
namespace {

bool is_hidden(Handle self) { return Klass::of_mirror(self)->is_hidden(); }
int32_t get_modifiers(Handle self) { return modifiers_of(Klass::of_mirror(self)); }

int32_t get_class_access_flags(Handle mirror) { return klass_of(mirror)->flags().bits; }

constexpr Builtin reflection_table[] = {
    {"java/lang/Class", "isHidden", nullptr, builtin<is_hidden>},
    {"java/lang/Class", "getModifiers", nullptr, builtin<get_modifiers>},
    {"java/lang/reflect/Array", "get", nullptr, builtin<reflective_array::get>},
    {"java/lang/reflect/Array", "set", nullptr, builtin<reflective_array::set>},
    {"jdk/internal/reflect/Reflection", "getCallerClass", nullptr, builtin<caller_class>},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", nullptr, builtin<get_class_access_flags>},
    {"jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0", nullptr, builtin<invoke_reflected>},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0", nullptr, builtin<construct_reflected>},
};

}  // namespace

std::span<const Builtin> reflection_builtins() { return reflection_table; }

}  // namespace vm

// The intrinsics of objects, classes, threads and reflection.
#include "interp/intrinsics/objects.hpp"
#include "interp/intrinsics/rows.hpp"
#include "interp/intrinsics/threads.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic object_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/lang/Object"),
    {"getClass",                any,           "get_class",             {},                           E::get_class},
    {"hashCode",                any,           {},                      cpp<identity_hash_if_set>,    E::identity_hash},
    {"clone",                   any,           {},                      cpp<clone>,                   E::clone},
  of_class("java/lang/System"),
    {"arraycopy",               any,           {},                      cpp<copy>,                    E::array_copy},
    {"identityHashCode",        any,           {},                      cpp<identity_hash_if_set>,    E::identity_hash},
  of_class("java/lang/Class"),
    {"cast",                    any,           {"class_cast", "<klass>"}, {},                         E::cast},
    {"isInstance",              any,           {},                      {},                           E::is_instance},
    {"isAssignableFrom",        any,           {},                      cpp<is_supertype>,            E::is_supertype},
    {"isArray",                 any,           {},                      cpp<is_array>,                E::is_array},
    {"isInterface",             any,           {},                      cpp<is_interface>,            E::is_interface},
    {"isPrimitive",             any,           {},                      cpp<is_primitive>,            E::is_primitive},
    {"isHidden",                any,           {},                      cpp<is_hidden>},
    {"getSuperclass",           any,           {},                      cpp<superclass>,              E::superclass},
    {"getModifiers",            any,           {},                      cpp<modifiers>,               E::modifiers},
  of_class("java/lang/Thread"),
    {"currentThread",           any,           "current_thread",        cpp<current_thread>,          E::current_thread},
    {"currentCarrierThread",    any,           {},                      cpp<current_carrier>},
    {"setCurrentThread",        any,           {},                      cpp<set_current_thread>},
    {"scopedValueCache",        any,           {},                      cpp<scoped_value_cache>},
    {"setScopedValueCache",     any,           {},                      cpp<set_scoped_value_cache>},
    {"onSpinWait",              any,           {},                      {},                           E::spin_wait},
  of_class("java/lang/VirtualThread"),
    {"notifyJvmtiMount",        any,           {},                      cpp<ignore_notice>,           E::barrier},
    {"notifyJvmtiUnmount",      any,           {},                      cpp<ignore_notice>,           E::barrier},
    {"notifyJvmtiDisableSuspend", any,         {},                      cpp<ignore_notice>,           E::barrier},
  of_class("jdk/internal/vm/Continuation"),
    {"pin",                     any,           {},                      cpp<pin>},
    {"unpin",                   any,           {},                      cpp<try_to_unpin>},
  of_class("java/lang/ref/Reference"),
    {"get0",                    any,           {},                      cpp<referent_of>,             E::referent},
    {"refersTo0",               any,           {},                      cpp<has_referent>,            E::has_referent},
    {"reachabilityFence",       any,           {},                      {},                           E::keep_alive},
  of_class("java/lang/reflect/Array"),
    {"getLength",               any,           {},                      cpp<array_length>,            E::array_length},
    {"newArray",                any,           {},                      cpp<new_array_of_class>,      E::new_array},
  of_class("java/lang/invoke/MethodHandleImpl"),
    {"isCompileConstant",       any,           {},                      {},                           E::is_constant},
    {"profileBoolean",          any,           {},                      {},                           E::first_argument},
  of_class("jdk/internal/reflect/Reflection"),
    {"getCallerClass",          any,           {},                      {},                           E::caller_class},
    {"getClassAccessFlags",     any,           {},                      cpp<access_flags>},
  of_class("java/util/Objects"),
    {"checkIndex",              "(II)I",       "check_index"},
    {"requireNonNull",          "(?)Ljava/lang/Object;", "require_non_null"},
    {"requireNonNull",          "(?Ljava/lang/String;)Ljava/lang/Object;", "require_non_null_or_say"},
  of_class("jdk/internal/util/Preconditions"),
    {"checkIndex",              "(II?)I",      {},                      {},                           E::check_index},
};
// clang-format on

}  // namespace

Rows object_rows() { return object_table; }

}  // namespace vm::intrinsic_body

// The intrinsics of Unsafe. The translator has Templates for the accesses that the library uses most.
#include "interp/intrinsics/rows.hpp"
#include "interp/template_id.hpp"

namespace vm::intrinsic_body {
namespace {

// A base and an offset, and for a setter the value.
constexpr std::string_view getter = "(Ljava/lang/Object;J)?";
constexpr std::string_view setter = "(Ljava/lang/Object;J?)V";

constexpr const char* acquire_int = volatile_read("unsafe_get_volatile_int", "unsafe_get_int");
constexpr const char* acquire_long = volatile_read("unsafe_get_volatile_long", "unsafe_get_long");
constexpr const char* acquire_reference = volatile_read("unsafe_get_volatile_reference", "unsafe_get_reference");

// clang-format off
constexpr Intrinsic unsafe_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("jdk/internal/misc/Unsafe"),
    {"getByte",                 getter,        "unsafe_get_byte",       {},                           E::load},
    {"getInt",                  getter,        "unsafe_get_int",        {},                           E::load},
    {"getIntUnaligned",         getter,        "unsafe_get_int",        {},                           E::load},
    {"getLong",                 getter,        "unsafe_get_long",       {},                           E::load},
    {"getLongUnaligned",        getter,        "unsafe_get_long",       {},                           E::load},
    {"getReference",            getter,        "unsafe_get_reference",  {},                           E::load},
    {"getIntVolatile",          getter,        acquire_int,             {},                           E::ordered_load},
    {"getLongVolatile",         getter,        acquire_long,            {},                           E::ordered_load},
    {"getReferenceVolatile",    getter,        acquire_reference,       {},                           E::ordered_load},
    {"getReferenceAcquire",     getter,        acquire_reference,       {},                           E::ordered_load},
    {"get*Volatile",            getter,        {},                      {},                           E::ordered_load},
    {"get*Acquire",             getter,        {},                      {},                           E::ordered_load},
    {"get*Opaque",              getter,        {},                      {},                           E::ordered_load},
    {"get*",                    getter,        {},                      {},                           E::load},
    {"putInt",                  setter,        "unsafe_put_int",        {},                           E::store},
    {"putIntUnaligned",         setter,        "unsafe_put_int",        {},                           E::store},
    {"putLong",                 setter,        "unsafe_put_long",       {},                           E::store},
    {"putLongUnaligned",        setter,        "unsafe_put_long",       {},                           E::store},
    {"putReference",            setter,        "unsafe_put_reference",  {},                           E::store},
    {"put*Volatile",            setter,        {},                      {},                           E::volatile_store},
    {"put*",                    setter,        {},                      {},                           E::store},
    {"compareAndSetInt",        any,           {},                      {},                           E::compare_and_set},
    {"compareAndSetLong",       any,           {},                      {},                           E::compare_and_set},
    {"compareAndSetReference",  any,           {},                      {},                           E::compare_and_set},
    {"fullFence",               any,           {},                      {},                           E::fence},
    {"*Fence",                  any,           {},                      {},                           E::barrier},
    {"allocateInstance",        any,           {},                      {},                           E::allocate_instance},
};
// clang-format on

}  // namespace

Rows unsafe_rows() { return unsafe_table; }

}  // namespace vm::intrinsic_body

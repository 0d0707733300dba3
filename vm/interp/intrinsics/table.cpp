// The intrinsics of all supported releases. A row whose method a release lacks is never found there.
#include <algorithm>
#include <array>

#include "interp/intrinsics/arrays.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "interp/intrinsics/numbers.hpp"
#include "interp/intrinsics/objects.hpp"
#include "interp/intrinsics/strings.hpp"
#include "interp/template_id.hpp"

namespace vm {
namespace intrinsic_body {
namespace {

using E = Expansion;

constexpr std::string_view any = "*";
// Of Unsafe: a base and an offset, and for a setter the value.
constexpr std::string_view getter = "(Ljava/lang/Object;J)?";
constexpr std::string_view setter = "(Ljava/lang/Object;J?)V";

constexpr bool like_native = true;
constexpr Replacement same_bits = Replacement::Kind::same_bits;
constexpr const char* acquire_int = volatile_read("unsafe_get_volatile_int", "unsafe_get_int");
constexpr const char* acquire_long = volatile_read("unsafe_get_volatile_long", "unsafe_get_long");
constexpr const char* acquire_reference = volatile_read("unsafe_get_volatile_reference", "unsafe_get_reference");

// A heading: the rows up to the next one are methods of this class.
constexpr Intrinsic of_class(std::string_view name) { return {.name = name, .descriptor = ""}; }
constexpr bool is_heading(const Intrinsic& row) { return row.descriptor.empty(); }

// clang-format off
constexpr Intrinsic table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/lang/Object"),
    {"getClass",                any,           "get_class",             {},                           E::get_class},
    {"hashCode",                any,           {},                      cpp<identity_hash_if_set>},
    {"clone",                   any,           {},                      cpp<clone_array>},
  of_class("java/lang/System"),
    {"arraycopy",               any,           {},                      cpp<copy>},
    {"identityHashCode",        any,           {},                      cpp<identity_hash_if_set>},
  of_class("java/lang/Class"),
    {"cast",                    any,           {"class_cast", "<klass>"}, {},                         E::cast},
    {"isInstance",              any,           {},                      {},                           E::is_instance},
    {"isAssignableFrom",        any,           {},                      cpp<is_supertype>},
    {"isArray",                 any,           {},                      cpp<is_array>,                E::is_array},
    {"isInterface",             any,           {},                      cpp<is_interface>,            E::is_interface},
    {"isPrimitive",             any,           {},                      cpp<is_primitive>,            E::is_primitive},
  of_class("java/lang/Thread"),
    {"currentThread",           any,           "current_thread",        {},                           E::current_thread},
    {"onSpinWait",              any,           {},                      {},                           E::spin_wait},
  of_class("java/lang/ref/Reference"),
    {"get0",                    any,           {},                      cpp<referent_of>,             E::referent},
    {"refersTo0",               any,           {},                      cpp<has_referent>},
    {"reachabilityFence",       any,           {},                      {},                           E::keep_alive},
  of_class("java/lang/reflect/Array"),
    {"newArray",                any,           {},                      cpp<new_array_of_class>},
  of_class("java/lang/invoke/MethodHandleImpl"),
    {"isCompileConstant",       any,           {},                      {},                           E::is_constant},
    {"profileBoolean",          any,           {},                      {},                           E::first_argument},
  of_class("jdk/internal/reflect/Reflection"),
    {"getCallerClass",          any,           {},                      {},                           E::caller_class},
  of_class("java/util/Objects"),
    {"checkIndex",              "(II)I",       "check_index"},
    {"requireNonNull",          "(?)Ljava/lang/Object;", "require_non_null"},
    {"requireNonNull",          "(?Ljava/lang/String;)Ljava/lang/Object;", "require_non_null_or_say"},
  of_class("jdk/internal/util/Preconditions"),
    {"checkIndex",              "(II?)I",      {},                      {},                           E::check_index},

  // Numbers.
  of_class("java/lang/Math"),
    {"sqrt",                    "(D)D",        "square_root",           {},                           E::square_root},
    {"abs",                     "(D)D",        "absolute_double",       cpp<absolute>,                E::absolute},
    {"abs",                     "(F)F",        {},                      {},                           E::absolute},
    {"min",                     "(II)I",       "min_int",               {},                           E::min},
    {"max",                     "(II)I",       "max_int",               {},                           E::max},
    {"min",                     "(JJ)J",       "min_long",              {},                           E::min},
    {"max",                     "(JJ)J",       "max_long",              {},                           E::max},
    {"multiplyHigh",            "(JJ)J",       {},                      cpp<multiply_high>,           E::multiply_high},
    {"floor",                   "(D)D",        {},                      cpp<rounded<floor>>},
    {"ceil",                    "(D)D",        {},                      cpp<rounded<ceil>>},
    {"rint",                    "(D)D",        {},                      cpp<rounded<rint>>},
    {"fma",                     "(DDD)D",      {},                      cpp<fused_multiply_add<double>>, {},          like_native},
    {"fma",                     "(FFF)F",      {},                      cpp<fused_multiply_add<float>>, {},           like_native},
  of_class("java/lang/StrictMath"),
    {"sqrt",                    "(D)D",        "square_root",           cpp<sqrt>,                    E::square_root, like_native},
  of_class("java/lang/Double"),
    {"doubleToRawLongBits",     "(D)J",        same_bits,               {},                           E::reinterpret},
    {"longBitsToDouble",        "(J)D",        same_bits,               {},                           E::reinterpret},
  of_class("java/lang/Float"),
    {"floatToRawIntBits",       "(F)I",        same_bits,               {},                           E::reinterpret},
    {"intBitsToFloat",          "(I)F",        same_bits,               {},                           E::reinterpret},
  of_class("java/lang/Integer"),
    {"bitCount",                "(I)I",        {},                      cpp<bit_count<uint32_t>>,     E::bit_count},
    {"numberOfLeadingZeros",    "(I)I",        {},                      cpp<leading_zeros<uint32_t>>, E::leading_zeros},
    {"numberOfTrailingZeros",   "(I)I",        {},                      cpp<trailing_zeros<uint32_t>>, E::trailing_zeros},
    {"getChars",                "(II[B)I",     {},                      cpp<write_decimal<int32_t>>},
  of_class("java/lang/Long"),
    {"bitCount",                "(J)I",        {},                      cpp<bit_count<uint64_t>>,     E::bit_count},
    {"numberOfLeadingZeros",    "(J)I",        {},                      cpp<leading_zeros<uint64_t>>, E::leading_zeros},
    {"numberOfTrailingZeros",   "(J)I",        {},                      cpp<trailing_zeros<uint64_t>>, E::trailing_zeros},
    {"getChars",                "(JI[B)I",     {},                      cpp<write_decimal<int64_t>>},
  of_class("jdk/internal/util/DecimalDigits"),
    {"uncheckedGetCharsLatin1", "(II[B)I",     {},                      cpp<write_decimal<int32_t>>},
    {"uncheckedGetCharsLatin1", "(JI[B)I",     {},                      cpp<write_decimal<int64_t>>},
  of_class("java/math/BigInteger"),
    {"implMulAdd",              "([I[IIII)I",  {},                      cpp<multiply_add>},
    {"implMultiplyToLen",       "([II[II[I)[I", {},                     cpp<multiply>},
  of_class("java/math/MutableBigInteger"),
    {"mulsub",                  "([I[IIII)I",  {},                      cpp<multiply_subtract>},
  of_class("java/util/zip/CRC32C"),
    {"updateBytes",             "(I[BII)I",    {},                      cpp<crc32c>},

  // Strings.
  of_class("java/lang/String"),
    {"length",                  "()I",         {"string_length", "value", "coder"}},
    {"charAt",                  "(I)C",        {"string_char_at", "value", "coder"}},
    {"hashCode",                "()I",         {"string_hash_code", "hash"}},
    {"equals",                  "(?)Z",        {},                      cpp<string_equals>},
  of_class("java/lang/StringLatin1"),
    {"hashCode",                "([B)I",       {},                      cpp<latin1_hash_code>},
    {"compareTo",               "([B[BII)I",   {},                      cpp<compare>},
    {"indexOfChar",             "([BIII)I",    {},                      cpp<index_of_char>},
    {"indexOf",                 "([BI[BII)I",  {},                      cpp<index_of>},
    {"inflate",                 "([BI[CII)V",  {},                      cpp<inflate>},
    {"inflate",                 "([BI[BII)V",  {},                      cpp<inflate_to_bytes>},
  of_class("java/lang/StringUTF16"),
    {"hashCode",                "([B)I",       {},                      cpp<utf16_hash_code>},
    {"compress",                "([CI[BII)I",  {},                      cpp<compress>},
    {"compress",                "([BI[BII)I",  {},                      cpp<compress_bytes>},
  of_class("java/lang/StringCoding"),
    {"hasNegatives",            "([BII)Z",     {},                      cpp<has_negatives>},
    {"countPositives",          "([BII)I",     {},                      cpp<count_at_least<0>>},
    {"countNonZeroAsciiLatin1", "([BII)I",     {},                      cpp<count_at_least<1>>},
    {"implEncodeAsciiArray",    "([CI[BII)I",  {},                      cpp<encode<0x7f>>},
  of_class("sun/nio/cs/ISO_8859_1$Encoder"),
    {"implEncodeISOArray",      "([CI[BII)I",  {},                      cpp<encode<0xff>>},

  // Arrays.
  of_class("java/util/Arrays"),
    {"fill",                    "([ZZ)V",      {},                      cpp<fill_booleans>},
    {"fill",                    "([BB)V",      {},                      cpp<fill<int8_t>>},
    {"fill",                    "([CC)V",      {},                      cpp<fill<int16_t>>},
    {"fill",                    "([SS)V",      {},                      cpp<fill<int16_t>>},
    {"fill",                    "([II)V",      {},                      cpp<fill<int32_t>>},
    {"fill",                    "([FF)V",      {},                      cpp<fill<int32_t>>},
    {"fill",                    "([JJ)V",      {},                      cpp<fill<int64_t>>},
    {"fill",                    "([DD)V",      {},                      cpp<fill<int64_t>>},
    {"fill",                    "([Ljava/lang/Object;?)V", {},          cpp<clear>},
    {"fill",                    "([ZIIZ)V",    {},                      cpp<fill_boolean_range>},
    {"fill",                    "([BIIB)V",    {},                      cpp<fill_range<int8_t>>},
    {"fill",                    "([CIIC)V",    {},                      cpp<fill_range<int16_t>>},
    {"fill",                    "([SIIS)V",    {},                      cpp<fill_range<int16_t>>},
    {"fill",                    "([IIII)V",    {},                      cpp<fill_range<int32_t>>},
    {"fill",                    "([FIIF)V",    {},                      cpp<fill_range<int32_t>>},
    {"fill",                    "([JIIJ)V",    {},                      cpp<fill_range<int64_t>>},
    {"fill",                    "([DIID)V",    {},                      cpp<fill_range<int64_t>>},
    {"fill",                    "([Ljava/lang/Object;II?)V", {},        cpp<clear_range>},
    {"hashCode",                "([B)I",       {},                      cpp<hash_code<int8_t>>},
    {"hashCode",                "([C)I",       {},                      cpp<hash_code<char16_t>>},
    {"hashCode",                "([I)I",       {},                      cpp<hash_code<int32_t>>},
  of_class("jdk/internal/util/ArraysSupport"),
    {"vectorizedMismatch",      any,           {},                      cpp<mismatch>},
    {"vectorizedHashCode",      "(?IIII)I",    {},                      cpp<hash_of_any>},

  // Unsafe. The translator has Templates for the accesses that the library uses most.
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

static_assert(std::size(table) <= most_intrinsic_rows);

constexpr auto classes = [] {
  std::array<IntrinsicClass, std::ranges::count_if(table, is_heading)> found{};
  const Intrinsic* heading = std::begin(table);
  for (IntrinsicClass& klass : found) {
    const Intrinsic* next = std::find_if(heading + 1, std::end(table), is_heading);
    klass = {heading->name, {heading + 1, next}};
    heading = next;
  }
  return found;
}();

}  // namespace
}  // namespace intrinsic_body

std::span<const IntrinsicClass> intrinsic_table() { return intrinsic_body::classes; }

}  // namespace vm

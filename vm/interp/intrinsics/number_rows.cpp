// The intrinsics of Math and of the boxes.
#include "base/math/elementary.hpp"
#include "base/settings/releases.hpp"
#include "interp/intrinsics/numbers.hpp"
#include "interp/intrinsics/rows.hpp"
#include "object/known_releases.hpp"

namespace vm::intrinsic_body {
namespace {

constexpr Replacement same_bits = Replacement::Kind::same_bits;

// clang-format off
constexpr Intrinsic number_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/lang/Math"),
    {"sqrt",                    "(D)D",        "square_root",           {},                           E::square_root},
    {"abs",                     "(D)D",        "absolute_double",       cpp<absolute>,                E::absolute},
    {"abs",                     "(F)F",        {},                      {},                           E::absolute},
    {"abs",                     "(I)I",        {},                      {},                           E::absolute},
    {"abs",                     "(J)J",        {},                      {},                           E::absolute},
    {"min",                     "(II)I",       "min_int",               {},                           E::min},
    {"max",                     "(II)I",       "max_int",               {},                           E::max},
    {"min",                     "(JJ)J",       "min_long",              {},                           E::min},
    {"max",                     "(JJ)J",       "max_long",              {},                           E::max},
    {"min",                     "(FF)F",       {},                      {},                           E::min},
    {"max",                     "(FF)F",       {},                      {},                           E::max},
    {"min",                     "(DD)D",       {},                      {},                           E::min},
    {"max",                     "(DD)D",       {},                      {},                           E::max},
    {"multiplyHigh",            "(JJ)J",       {},                      cpp<multiply_high>,           E::multiply_high},
    {"floor",                   "(D)D",        {},                      cpp<rounded<Rounding::down>>, E::floor},
    {"ceil",                    "(D)D",        {},                      cpp<rounded<Rounding::up>>,   E::ceil},
    {"rint",                    "(D)D",        {},                      cpp<rounded<Rounding::nearest>>, E::rint},
    {"fma",                     "(DDD)D",      {},                      cpp<fused_multiply_add<double>>, E::fused_multiply_add, like_native},
    {"fma",                     "(FFF)F",      {},                      cpp<fused_multiply_add<float>>, E::fused_multiply_add, like_native},
    {"sin",                     "(D)D",        {},                      cpp<math::sin>,               {},             like_native},
    {"cos",                     "(D)D",        {},                      cpp<math::cos>,               {},             like_native},
    {"tan",                     "(D)D",        {},                      cpp<math::tan>,               {},             like_native},
    {"exp",                     "(D)D",        {},                      cpp<math::exp>,               {},             like_native},
    {"log",                     "(D)D",        {},                      cpp<math::log>,               {},             like_native},
    {"log10",                   "(D)D",        {},                      cpp<math::log10>,             {},             like_native},
    {"pow",                     "(DD)D",       {},                      cpp<math::pow>,               E::power,       like_native},
    {"cbrt",                    "(D)D",        {},                      cpp<math::cbrt>,              {},             like_native},
    {"tanh",                    "(D)D",        {},                      cpp<math::tanh>,              {},             like_native},
  of_class("java/lang/StrictMath"),
    {"floor",                   "(D)D",        {},                      cpp<rounded<Rounding::down>>, E::floor},
    {"ceil",                    "(D)D",        {},                      cpp<rounded<Rounding::up>>,   E::ceil},
    {"rint",                    "(D)D",        {},                      cpp<rounded<Rounding::nearest>>, E::rint},
    {"sqrt",                    "(D)D",        "square_root",           cpp<sqrt>,                    E::square_root, like_native},
  of_class("java/lang/Double"),
    {"doubleToRawLongBits",     "(D)J",        same_bits,               {},                           E::reinterpret},
    {"longBitsToDouble",        "(J)D",        same_bits,               {},                           E::reinterpret},
  of_class("java/lang/Float"),
    {"floatToRawIntBits",       "(F)I",        same_bits,               {},                           E::reinterpret},
    {"intBitsToFloat",          "(I)F",        same_bits,               {},                           E::reinterpret},
  of_class("java/lang/Integer"),
    {"reverseBytes",            "(I)I",        {},                      {},                           E::reverse_bytes},
    {"bitCount",                "(I)I",        {},                      cpp<bit_count<uint32_t>>,     E::bit_count},
    {"numberOfLeadingZeros",    "(I)I",        {},                      cpp<leading_zeros<uint32_t>>, E::leading_zeros},
    {"numberOfTrailingZeros",   "(I)I",        {},                      cpp<trailing_zeros<uint32_t>>, E::trailing_zeros},
    {"getChars",                "(II[B)I",     {},                      cpp<write_decimal<int32_t>>},
  of_class("java/lang/Long"),
    {"reverseBytes",            "(J)J",        {},                      {},                           E::reverse_bytes},
    {"bitCount",                "(J)I",        {},                      cpp<bit_count<uint64_t>>,     E::bit_count},
    {"numberOfLeadingZeros",    "(J)I",        {},                      cpp<leading_zeros<uint64_t>>, E::leading_zeros},
    {"numberOfTrailingZeros",   "(J)I",        {},                      cpp<trailing_zeros<uint64_t>>, E::trailing_zeros},
    {"getChars",                "(JI[B)I",     {},                      cpp<write_decimal<int64_t>>},
  of_class("jdk/internal/util/DecimalDigits"),
    {"uncheckedGetCharsLatin1", "(II[B)I",     {},                      cpp<write_decimal<int32_t>>},
    {"uncheckedGetCharsLatin1", "(JI[B)I",     {},                      cpp<write_decimal<int64_t>>},
};
// clang-format on

}  // namespace

Rows number_rows() { return number_table; }

bool suits_release(const Intrinsic& row) {
  return (row.body != cpp<math::cbrt> && row.body != cpp<math::tanh>) || known::has_own_cbrt_and_tanh;
}

}  // namespace vm::intrinsic_body

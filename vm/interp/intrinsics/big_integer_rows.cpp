// The intrinsics of BigInteger.
#include "interp/intrinsics/numbers.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic big_integer_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/math/BigInteger"),
    {"implMulAdd",              "([I[IIII)I",  {},                      cpp<multiply_add>},
    {"implMultiplyToLen",       "([II[II[I)[I", {},                     cpp<multiply>},
  of_class("java/math/MutableBigInteger"),
    {"mulsub",                  "([I[IIII)I",  {},                      cpp<multiply_subtract>},
};
// clang-format on

}  // namespace

Rows big_integer_rows() { return big_integer_table; }

}  // namespace vm::intrinsic_body

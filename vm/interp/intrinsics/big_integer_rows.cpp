// The intrinsics of BigInteger.
#include "interp/intrinsics/crypto/big_integers.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic big_integer_table[] = {
  // method                     descriptor         Template   C++ body, for both tiers
  of_class("java/math/BigInteger"),
    {"implMulAdd",              "([I[IIII)I",      {},        cpp<multiply_add>},
    {"implMultiplyToLen",       "([II[II[I)[I",    {},        cpp<multiply_digits>},
    {"implSquareToLen",         "([II[II)[I",      {},        cpp<square_digits>},
    {"implMontgomeryMultiply",  "([I[I[IIJ[I)[I",  {},        cpp<montgomery_multiply>},
    {"implMontgomerySquare",    "([I[IIJ[I)[I",    {},        cpp<montgomery_square>},
    {"shiftLeftImplWorker",     "([I[IIII)V",      {},        cpp<shift_digits_left>},
    {"shiftRightImplWorker",    "([I[IIII)V",      {},        cpp<shift_digits_right>},
  of_class("java/math/MutableBigInteger"),
    {"mulsub",                  "([I[IIII)I",      {},        cpp<multiply_subtract>},
};
// clang-format on

}  // namespace

Rows big_integer_rows() { return big_integer_table; }

}  // namespace vm::intrinsic_body

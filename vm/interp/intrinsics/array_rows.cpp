// The intrinsics of Arrays.
#include "interp/intrinsics/arrays.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic array_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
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
    {"hashCode",                "([S)I",       {},                      cpp<hash_code<int16_t>>},
    {"hashCode",                "([I)I",       {},                      cpp<hash_code<int32_t>>},
    {"equals",                  "([B[B)Z",     {},                      cpp<same_elements<uint8_t>>},
    {"equals",                  "([C[C)Z",     {},                      cpp<same_elements<int16_t>>},
    {"equals",                  "([S[S)Z",     {},                      cpp<same_elements<int16_t>>},
    {"equals",                  "([I[I)Z",     {},                      cpp<same_elements<int32_t>>},
    {"equals",                  "([J[J)Z",     {},                      cpp<same_elements<int64_t>>},
  of_class("jdk/internal/util/ArraysSupport"),
    {"vectorizedMismatch",      any,           {},                      cpp<mismatch>},
    {"vectorizedHashCode",      "(?IIII)I",    {},                      cpp<hash_of_any>},
};
// clang-format on

}  // namespace

Rows array_rows() { return array_table; }

}  // namespace vm::intrinsic_body

// The intrinsics of checksums, digests and ciphers.
#include "interp/intrinsics/arrays.hpp"
#include "interp/intrinsics/numbers.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic crypto_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/util/zip/CRC32C"),
    {"updateBytes",             "(I[BII)I",    {},                      cpp<crc32c>},
  of_class("sun/security/provider/SecureRandom"),
    {"updateState",             "([B[B)V",     {},                      cpp<advance_sha1_generator>,  {},             like_native},
};
// clang-format on

}  // namespace

Rows crypto_rows() { return crypto_table; }

}  // namespace vm::intrinsic_body

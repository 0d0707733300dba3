// The intrinsics of checksums, digests, ciphers and Base64.
#include "interp/intrinsics/crypto/aes.hpp"
#include "interp/intrinsics/crypto/base64.hpp"
#include "interp/intrinsics/crypto/chacha20_poly1305.hpp"
#include "interp/intrinsics/crypto/checksums.hpp"
#include "interp/intrinsics/crypto/digests.hpp"
#include "interp/intrinsics/crypto/field_elements.hpp"
#include "interp/intrinsics/crypto/lattices.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic crypto_table[] = {
  // method                     descriptor       Template   C++ body, for both tiers      compiler
  of_class("java/util/zip/CRC32"),
    {"update",                  "(II)I",         {},        without_clock<cpp<crc32_of_byte>>},
    {"updateBytes0",            "(I[BII)I",      {},        without_clock<cpp<checksum_of_array<finished_crc32>>>},
    {"updateByteBuffer0",       "(IJII)I",       {},        without_clock<cpp<checksum_of_memory<finished_crc32>>>},
  of_class("java/util/zip/CRC32C"),
    {"updateBytes",             "(I[BII)I",      {},        cpp<crc32c_of_array>},
    {"updateDirectByteBuffer",  "(IJII)I",       {},        cpp<crc32c_of_memory>},
  of_class("java/util/zip/Adler32"),
    {"update",                  "(II)I",         {},        without_clock<cpp<crypto::adler32_of_byte>>},
    {"updateBytes",             "(I[BII)I",      {},        without_clock<cpp<checksum_of_array<crypto::adler32>>>},
    {"updateByteBuffer",        "(IJII)I",       {},        without_clock<cpp<checksum_of_memory<crypto::adler32>>>},

  of_class("java/util/Base64$Encoder"),
    {"encodeBlock",             "([BII[BIZ)V",   {},        cpp<encode_base64>},
  of_class("java/util/Base64$Decoder"),
    {"decodeBlock",             "([BII[BIZ*)I",  {},        cpp<decode_base64>},

  of_class("sun/security/provider/DigestBase"),
    {"implCompressMultiBlock0", "([BII)I",       {},        cpp<compress_blocks>},
  of_class("sun/security/provider/MD5"),
    {"implCompress0",           "([BI)V",        {},        cpp<compress_block>},
  of_class("sun/security/provider/SHA"),
    {"implCompress0",           "([BI)V",        {},        cpp<compress_block>},
  of_class("sun/security/provider/SHA2"),
    {"implCompress0",           "([BI)V",        {},        cpp<compress_block>},
  of_class("sun/security/provider/SHA5"),
    {"implCompress0",           "([BI)V",        {},        cpp<compress_block>},
  of_class("sun/security/provider/SHA3"),
    {"implCompress0",           "([BI)V",        {},        cpp<compress_block>},
    {"keccak",                  "()V",           {},        cpp<permute_state>},
    {"keccak",                  "([J)V",         {},        cpp<permute_lanes>},
  of_class("sun/security/provider/SecureRandom"),
    {"updateState",             "([B[B)V",       {},        cpp<advance_sha1_generator>,  {},       like_native},

  of_class("com/sun/crypto/provider/AESCrypt"),
    {"implEncryptBlock",        "([BI[BI)V",     {},        cpp<aes_block<&AesRoutines::encrypt>>},
    {"implDecryptBlock",        "([BI[BI)V",     {},        cpp<aes_block<&AesRoutines::decrypt>>},
  of_class("com/sun/crypto/provider/ElectronicCodeBook"),
    {"implECBEncrypt",          "([BII[BI)I",    {},        cpp<aes_ecb<&AesRoutines::encrypt>>},
    {"implECBDecrypt",          "([BII[BI)I",    {},        cpp<aes_ecb<&AesRoutines::decrypt>>},
  of_class("com/sun/crypto/provider/CipherBlockChaining"),
    {"implEncrypt",             "([BII[BI)I",    {},        cpp<aes_cbc<&AesRoutines::encrypt_chained>>},
    {"implDecrypt",             "([BII[BI)I",    {},        cpp<aes_cbc<&AesRoutines::decrypt_chained>>},
  of_class("com/sun/crypto/provider/CounterMode"),
    {"implCrypt",               "([BII[BI)I",    {},        cpp<aes_ctr>},
  of_class("com/sun/crypto/provider/GHASH"),
    {"processBlocks",           "([BII[J[J)V",   {},        cpp<ghash>},
  of_class(chacha20_class),
    {"chaCha20Transform",       "([BII[BI)V",    {},        cpp<chacha20>},
  of_class(poly1305_class),
    {"engineUpdate",            "([BII)V",       {},        cpp<poly1305>},

  of_class("sun/security/util/math/intpoly/MontgomeryIntegerPolynomialP256"),
    {"mult",                    "([J[J[J)V",     {},        cpp<multiply_in_p256>},
  of_class("com/sun/crypto/provider/ML_KEM"),
    {"implKyberNtt",            "([S[S)I",       {},        cpp<transformed<int16_t, crypto::ml_kem_transform>>},
    {"implKyberInverseNtt",     "([S[S)I",       {},        cpp<transformed<int16_t, crypto::ml_kem_transform_back>>},
    {"implKyberNttMult",        "([S[S[S[S)I",   {},        cpp<multiplied<int16_t, crypto::ml_kem_multiply>>},
  of_class("sun/security/provider/ML_DSA"),
    {"implDilithiumAlmostNtt",  "([I[I)I",       {},        cpp<transformed<int32_t, crypto::ml_dsa_transform>>},
    {"implDilithiumAlmostInverseNtt", "([I[I)I", {},        cpp<transformed<int32_t, crypto::ml_dsa_transform_back>>},
    {"implDilithiumNttMult",    "([I[I[I)I",     {},        cpp<multiplied<int32_t, crypto::ml_dsa_multiply>>},
    {"implDilithiumMontMulByConstant", "([II)I", {},        cpp<scaled_by>},
};
// clang-format on

}  // namespace

Rows crypto_rows() { return crypto_table; }

}  // namespace vm::intrinsic_body

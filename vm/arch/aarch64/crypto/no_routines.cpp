// None of AArch64's special instructions are used, so the portable routines run, or else the Java methods.
#include "crypto/machine_routines.hpp"

namespace vm::crypto {

ChecksumRoutine machine_crc32() { return nullptr; }
ChecksumRoutine machine_crc32c() { return nullptr; }
ChecksumRoutine machine_adler32() { return nullptr; }
DigestRoutine machine_sha1() { return nullptr; }
DigestRoutine machine_sha256() { return nullptr; }
Base64Routine machine_base64_encoder() { return nullptr; }
Base64Routine machine_base64_decoder() { return nullptr; }
Poly1305Routine machine_poly1305() { return nullptr; }
const LimbRoutines* machine_limb_routines() { return nullptr; }
const AesRoutines* machine_aes() { return nullptr; }
GhashRoutine machine_ghash() { return nullptr; }

}  // namespace vm::crypto

#pragma once

#include <cstdint>
#include <optional>

#include "base/settings/options.hpp"
#include "crypto/checksums.hpp"
#include "crypto/machine_routines.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/crypto/guarded_read.hpp"

// CRC32, CRC32C and Adler32.
namespace vm::intrinsic_body {

using Checksum = std::optional<uint32_t>;

// For the body of a JNI method. A recording logs such a call, so with a clock it must be made, whatever the options.
template <NativeInvoker body>
Slot without_clock(Slot* frame, Method* method) {
  return options().schedule.has_clock ? 0 : body(frame, method);
}

// CRC32 keeps the finished value between calls, where CRC32C keeps the remainder.
inline uint32_t finished_crc32(uint32_t crc, const uint8_t* bytes, size_t size) {
  return ~crypto::crc32(~crc, bytes, size);
}
inline uint32_t crc32_of_byte(uint32_t crc, uint8_t byte) { return ~crypto::crc32_of_byte(~crc, byte); }

template <crypto::ChecksumRoutine routine>
Checksum checksum_of_array(uint32_t sum, Array<uint8_t> bytes, int32_t offset, int32_t length) {
  if (!holds_range(bytes, offset, length)) return {};
  return routine(sum, bytes.data() + offset, length);
}

template <crypto::ChecksumRoutine routine>
Checksum checksum_of_memory(uint32_t sum, int64_t address, int32_t offset, int32_t length) {
  if (address == 0 || (offset | length) < 0) return {};
  return guarded_read([=] { return routine(sum, reinterpret_cast<const uint8_t*>(address) + offset, length); });
}

inline Checksum crc32c_of_array(uint32_t crc, Array<uint8_t> bytes, int32_t from, int32_t end) {
  return from >= 0 && end >= from ? checksum_of_array<crypto::crc32c>(crc, bytes, from, end - from) : Checksum();
}

inline Checksum crc32c_of_memory(uint32_t crc, int64_t address, int32_t from, int32_t end) {
  return from >= 0 && end >= from ? checksum_of_memory<crypto::crc32c>(crc, address, from, end - from) : Checksum();
}

}  // namespace vm::intrinsic_body

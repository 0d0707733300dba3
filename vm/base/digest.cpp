#include "base/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace vm {

uint64_t checksum_of(std::span<const uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Digest Digest::of(std::span<const uint8_t> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Digest Digest::with(std::span<const uint8_t> bytes) const {
  const Digest both[] = {*this, of(bytes)};
  return of(bytes_of(std::span<const Digest>(both)));
}

}  // namespace vm

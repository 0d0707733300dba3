#include "crypto/poly1305.hpp"

#include "crypto/machine_routines.hpp"
#include "crypto/poly1305_residue.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {

void poly1305(uint64_t* sum, const uint64_t* key, const uint8_t* blocks, size_t count) {
  const Poly1305Routine routine = machine_poly1305();
  const size_t done = routine != nullptr ? routine(sum, key, blocks, count) : 0;
  auto total = load<Poly1305Residue<OneLane>>(sum);
  const auto factor = load<Poly1305Residue<OneLane>>(key);
  for (size_t i = done; i < count; i++) {
    const uint8_t* block = blocks + i * poly1305_block_size;
    total.add_block(load<uint64_t>(block), load<uint64_t>(block + 8));
    total.multiply(factor);
  }
  store(sum, total);
}

}  // namespace vm::crypto

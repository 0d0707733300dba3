#pragma once

#include <cstddef>
#include <cstdint>

// Long multiplication of natural numbers in 64-bit limbs, the least significant first.
namespace vm::crypto {

using Limb = uint64_t;
using DoubleLimb = unsigned __int128;

struct LimbRoutines {
  // Adds the product to the first `left_size` limbs of `result`, and writes the `right_size` limbs after them.
  void (*multiply_add)(Limb* result, const Limb* left, size_t left_size, const Limb* right, size_t right_size);
  // Writes twice `size` limbs.
  void (*square)(Limb* result, const Limb* limbs, size_t size);
  // Montgomery's reduction. Adds the multiple of `modulus` that clears the lower half of `value`, and returns the carry
  // out of the upper half. The lowest limb of `modulus` times `inverse` is -1.
  Limb (*reduce)(Limb* value, const Limb* modulus, size_t size, Limb inverse);
};

// The routines, made from a machine's `Row::add_product`. That adds `factor` times `size` limbs to as many of `sum`,
// and returns the carry.
template <typename Row>
struct LongMultiplication {
  static void multiply_add(Limb* result, const Limb* left, size_t left_size, const Limb* right, size_t right_size) {
    for (size_t i = 0; i < right_size; i++)
      result[left_size + i] = Row::add_product(result + i, left, left_size, right[i]);
  }

  // Each product of two different limbs is made once, and their sum is doubled.
  static void square(Limb* result, const Limb* limbs, size_t size) {
    for (size_t i = 0; i < size; i++) result[i] = 0;
    for (size_t i = 0; i < size; i++)
      result[size + i] = Row::add_product(result + 2 * i + 1, limbs + i + 1, size - i - 1, limbs[i]);
    Limb carry = 0;
    for (size_t i = 0; i < size; i++) {
      const DoubleLimb diagonal = DoubleLimb{limbs[i]} * limbs[i] + carry;
      const Limb low = result[2 * i];
      const Limb high = result[2 * i + 1];
      const DoubleLimb sum = (DoubleLimb{high << 1 | low >> 63} << 64 | low << 1) + diagonal;
      carry = (high >> 63) + static_cast<Limb>(sum < diagonal);
      result[2 * i] = static_cast<Limb>(sum);
      result[2 * i + 1] = static_cast<Limb>(sum >> 64);
    }
  }

  static Limb reduce(Limb* value, const Limb* modulus, size_t size, Limb inverse) {
    Limb carry = 0;
    for (size_t i = 0; i < size; i++) {
      const Limb top = Row::add_product(value + i, modulus, size, value[i] * inverse);
      const bool has_wrapped = __builtin_add_overflow(value[size + i], carry, &value[size + i]);
      carry = Limb{has_wrapped} + Limb{__builtin_add_overflow(value[size + i], top, &value[size + i])};
    }
    return carry;
  }

  static constexpr LimbRoutines routines{multiply_add, square, reduce};
};

}  // namespace vm::crypto

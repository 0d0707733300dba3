#include "crypto/big_integers.hpp"

#include <algorithm>
#include <bit>

#include "crypto/limbs.hpp"
#include "crypto/machine_routines.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

// Operands are copied to the stack as limbs. BigInteger has other algorithms for larger ones.
constexpr size_t most_limbs = 256;

struct PortableRow {
  static Limb add_product(Limb* sum, const Limb* limbs, size_t size, Limb factor) {
    Limb carry = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i++) {
      const DoubleLimb total = DoubleLimb{limbs[i]} * factor + sum[i] + carry;
      sum[i] = static_cast<Limb>(total);
      carry = static_cast<Limb>(total >> 64);
    }
    return carry;
  }
};

const LimbRoutines& limb_routines() {
  const LimbRoutines* routines = machine_limb_routines();
  return routines != nullptr ? *routines : LongMultiplication<PortableRow>::routines;
}

Limb limb_at(const uint32_t* two_digits) { return std::rotl(load<Limb>(two_digits), 32); }
void set_limb_at(uint32_t* two_digits, Limb limb) { store(two_digits, std::rotl(limb, 32)); }

// Returns how many limbs they make.
size_t to_limbs(Limb* limbs, Digits digits) {
  const size_t whole = digits.size() / 2;
  for (size_t i = 0; i < whole; i++) limbs[i] = limb_at(&digits[digits.size() - 2 * i - 2]);
  if (digits.size() % 2 != 0) limbs[whole] = digits[0];
  return (digits.size() + 1) / 2;
}

void to_digits(std::span<uint32_t> digits, const Limb* limbs) {
  const size_t whole = digits.size() / 2;
  for (size_t i = 0; i < whole; i++) set_limb_at(&digits[digits.size() - 2 * i - 2], limbs[i]);
  if (digits.size() % 2 != 0) digits[0] = static_cast<uint32_t>(limbs[whole]);
}

// Returns the borrow.
Limb subtract_limbs(Limb* difference, const Limb* left, const Limb* right, size_t size) {
  Limb borrow = 0;
  for (size_t i = 0; i < size; i++) {
    const Limb partial = left[i] - right[i];
    const Limb next = Limb{left[i] < right[i]} | Limb{partial < borrow};
    difference[i] = partial - borrow;
    borrow = next;
  }
  return borrow;
}

// Zero beyond the digits.
Limb limb_of(Digits digits, size_t index) {
  if (2 * index + 2 <= digits.size()) return limb_at(&digits[digits.size() - 2 * index - 2]);
  return 2 * index < digits.size() ? digits[0] : 0;
}

// Both factors fit in `size` limbs, so that no loop is left.
template <size_t size>
[[gnu::flatten]] void multiply_small(uint32_t* product, Digits left, Digits right) {
  Limb limbs[size];
  Limb sum[2 * size] = {};
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++) limbs[i] = limb_of(left, i);
#pragma GCC unroll 4
  for (size_t i = 0; i < size; i++) sum[size + i] = PortableRow::add_product(sum + i, limbs, size, limb_of(right, i));
  to_digits({product, left.size() + right.size()}, sum);
}

void multiply_by_digits(uint32_t* product, Digits longer, Digits shorter) {
  std::fill_n(product + shorter.size(), longer.size(), 0);
  for (size_t i = shorter.size(); i-- != 0;) product[i] = add_product(product + i + 1, longer, shorter[i]);
}

// The longer factor may have any length, so it is taken in slices, from the least significant. What one slice leaves
// above itself is added to the next, which must be long enough for that. So the odd slice comes first.
void multiply_by_limbs(uint32_t* product, Digits longer, Digits shorter) {
  Limb factor[most_limbs];
  Limb slice[most_limbs];
  Limb sum[2 * most_limbs];
  const size_t factor_size = to_limbs(factor, shorter);
  size_t carried = 0;
  for (size_t left = longer.size(); left != 0;) {
    const size_t slice_size = ((left + 1) / 2 - 1) % most_limbs + 1;
    const size_t taken = std::min(left, 2 * slice_size);
    left -= taken;
    to_limbs(slice, longer.subspan(left, taken));
    std::fill(sum + carried, sum + slice_size, 0);
    limb_routines().multiply_add(sum, slice, slice_size, factor, factor_size);
    if (left == 0) return to_digits({product, shorter.size() + taken}, sum);
    to_digits({product + shorter.size() + left, taken}, sum);
    std::copy_n(sum + slice_size, carried = factor_size, sum);
  }
}

struct DigitShift {
  template <typename T>
  [[gnu::always_inline]] static void shift(uint32_t* to, const uint32_t* from, int bits) {
    store<T>(to, load<T>(from) << bits | load<T>(from + 1) >> (32 - bits));
  }

  // The direction is the one that reads each digit before it is written.
  template <size_t width>
  [[gnu::always_inline]] static void run(uint32_t* to, const uint32_t* from, size_t count, int bits) {
    using Many = Vector<uint32_t, width>;
    constexpr size_t step = width / sizeof(uint32_t);
    if (to == from) {
      size_t i = 0;
      for (; i + step <= count; i += step) shift<Many>(to + i, from + i, bits);
      for (; i < count; i++) shift<uint32_t>(to + i, from + i, bits);
    } else {
      for (; count >= step; count -= step) shift<Many>(to + count - step, from + count - step, bits);
      while (count-- != 0) shift<uint32_t>(to + count, from + count, bits);
    }
  }
};

}  // namespace

uint32_t add_product(uint32_t* sum, Digits digits, uint32_t factor) {
  Limb carry = 0;
  size_t i = digits.size();
  for (; i >= 2; i -= 2) {
    const DoubleLimb product = DoubleLimb{limb_at(&digits[i - 2])} * factor + limb_at(sum + i - 2);
    const Limb low = static_cast<Limb>(product) + carry;
    carry = static_cast<Limb>(product >> 64) + Limb{low < carry};
    set_limb_at(sum + i - 2, low);
  }
  if (i == 0) return static_cast<uint32_t>(carry);
  carry += Limb{digits[0]} * factor + sum[0];
  sum[0] = static_cast<uint32_t>(carry);
  return static_cast<uint32_t>(carry >> 32);
}

uint32_t subtract_product(uint32_t* difference, Digits digits, uint32_t factor) {
  Limb borrow = 0;
  size_t i = digits.size();
  for (; i >= 2; i -= 2) {
    // The complement of a difference is a sum.
    const DoubleLimb product = DoubleLimb{limb_at(&digits[i - 2])} * factor + ~limb_at(difference + i - 2);
    const Limb low = static_cast<Limb>(product) + borrow;
    borrow = static_cast<Limb>(product >> 64) + Limb{low < borrow};
    set_limb_at(difference + i - 2, ~low);
  }
  if (i == 0) return static_cast<uint32_t>(borrow);
  borrow += Limb{digits[0]} * factor + ~difference[0];
  difference[0] = ~static_cast<uint32_t>(borrow);
  return static_cast<uint32_t>(borrow >> 32);
}

void multiply(uint32_t* product, Digits left, Digits right) {
  if (left.size() < right.size()) std::swap(left, right);
  if (left.size() <= 4) return multiply_small<2>(product, left, right);
  if (left.size() <= 8) return multiply_small<4>(product, left, right);
  if (right.size() > 2 * most_limbs) return multiply_by_digits(product, left, right);
  multiply_by_limbs(product, left, right);
}

void square(uint32_t* product, Digits digits) {
  constexpr size_t fewest_digits_for_symmetry = 9;
  if (digits.size() < fewest_digits_for_symmetry || digits.size() > 2 * most_limbs)
    return multiply(product, digits, digits);
  Limb limbs[most_limbs];
  Limb result[2 * most_limbs];
  limb_routines().square(result, limbs, to_limbs(limbs, digits));
  to_digits({product, 2 * digits.size()}, result);
}

bool montgomery_multiply(uint32_t* product, const uint32_t* left, const uint32_t* right, Digits modulus,
                         uint64_t inverse) {
  const size_t size = modulus.size() / 2;
  if (modulus.size() % 2 != 0 || size > most_limbs || limb_at(&modulus[2 * size - 2]) * inverse != ~Limb{0})
    return false;
  const LimbRoutines& routines = limb_routines();
  Limb first[most_limbs];
  Limb second[most_limbs];
  Limb value[2 * most_limbs];
  to_limbs(first, {left, modulus.size()});
  if (left == right) {
    routines.square(value, first, size);
  } else {
    to_limbs(second, {right, modulus.size()});
    std::fill_n(value, size, 0);
    routines.multiply_add(value, first, size, second, size);
  }
  Limb* const divisor = first;
  to_limbs(divisor, modulus);
  const Limb carry = routines.reduce(value, divisor, size, inverse);

  // Whether the subtraction is needed depends on secrets, so it is always done, and a mask chooses.
  const Limb* const upper = value + size;
  const Limb borrow = subtract_limbs(value, upper, divisor, size);
  const Limb keeps_upper = Limb{0} - (borrow & ~carry);
  for (size_t i = 0; i < size; i++) value[i] ^= (value[i] ^ upper[i]) & keeps_upper;
  size_t top = size - 1;
  while (top != 0 && value[top] == divisor[top]) top--;
  if (carry > borrow || value[top] >= divisor[top]) return false;
  to_digits({product, modulus.size()}, value);
  return true;
}

void shift_digits_left(uint32_t* to, const uint32_t* from, size_t count, int bits) {
  run_up_to_avx2<DigitShift>(to, from, count, bits);
}

}  // namespace vm::crypto

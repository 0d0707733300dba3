// Every loop here has a fixed length and works on local arrays, so that the compiler vectorises it. Sums wrap, as
// Java's do, so values are unsigned.
#include "crypto/lattices.hpp"

#include <array>

#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

constexpr size_t all_coefficients = lattice_coefficients;
constexpr size_t half_coefficients = lattice_coefficients / 2;
using Polynomial = std::array<uint32_t, all_coefficients>;

// `root` is a root of unity whose order is twice 2^layers. `Wide` holds a product.
template <int32_t modulus, int32_t root, int layer_count, int radix_bits, typename Wide>
struct LatticeRing {
  static constexpr int layers = layer_count;

  // Newton's iteration doubles the number of right bits.
  static constexpr uint32_t modulus_inverse = [] {
    uint32_t inverse = 1;
    for (int i = 0; i < 5; i++) inverse *= 2 - modulus * inverse;
    return inverse;
  }();

  // Times the radix, as the residue nearest to zero.
  static constexpr uint32_t scaled(int64_t value) {
    const int64_t residue = (value << radix_bits) % modulus;
    return static_cast<uint32_t>(residue > modulus / 2 ? residue - modulus : residue);
  }
  static constexpr uint32_t radix_squared = scaled((int64_t{1} << radix_bits) % modulus);

  // The radix over 2^layers.
  static constexpr uint32_t scaled_divisor = (int64_t{1} << (radix_bits - layers)) % modulus;

  static constexpr uint32_t scaled_power(size_t exponent) {
    int64_t power = 1;
    for (int64_t base = root; exponent != 0; exponent /= 2, base = base * base % modulus) {
      if (exponent % 2 != 0) power = power * base % modulus;
    }
    return scaled(power);
  }

  static constexpr size_t reversed(size_t index) {
    size_t result = 0;
    for (int bit = 0; bit < layers; bit++) result = result << 1 | (index >> bit & 1);
    return result;
  }

  // For each layer, the factor of each butterfly.
  template <bool is_inverse>
  static constexpr auto factors = [] {
    std::array<std::array<uint32_t, half_coefficients>, layers> table{};
    for (int layer = 0; layer < layers; layer++) {
      const size_t blocks = size_t{1} << layer;
      for (size_t i = 0; i < half_coefficients; i++) {
        table[layer][i] = is_inverse ? 0 - scaled_power(reversed(2 * blocks - 1 - i % blocks))
                                     : scaled_power(reversed(blocks + i % blocks));
      }
    }
    return table;
  }();

  [[gnu::always_inline]] static uint32_t upper_part(uint32_t left, uint32_t right) {
    const auto whole = static_cast<Wide>(int64_t{static_cast<int32_t>(left)} * static_cast<int32_t>(right));
    return static_cast<uint32_t>(whole >> radix_bits);
  }

  [[gnu::always_inline]] static uint32_t product(uint32_t left, uint32_t right) {
    constexpr int spare_bits = 32 - radix_bits;
    const int32_t multiple = static_cast<int32_t>(left * right * (modulus_inverse << spare_bits)) >> spare_bits;
    return upper_part(left, right) - upper_part(multiple, modulus);
  }
};

using KemRing = LatticeRing<3329, 17, 7, 20, int32_t>;
using DsaRing = LatticeRing<8380417, 1753, 8, 32, int64_t>;

template <typename To, typename From>
[[gnu::always_inline]] inline void convert_coefficients(To* to, const From* from) {
  for (size_t i = 0; i < all_coefficients; i++) to[i] = static_cast<To>(from[i]);
}

// Pease's constant geometry: every layer pairs the two halves and interleaves its results. That rotates the bits of
// the index, so eight steps restore the order. A ring with seven layers only interleaves in the last.
template <typename Ring>
struct ForwardTransform {
  template <bool has_butterflies>
  [[gnu::always_inline]] static void step(Polynomial& to, const Polynomial& from, int layer) {
    for (size_t i = 0; i < half_coefficients; i++) {
      const uint32_t upper = from[half_coefficients + i];
      const uint32_t term = has_butterflies ? Ring::product(Ring::template factors<false>[layer][i], upper) : 0;
      to[2 * i] = from[i] + term;
      to[2 * i + 1] = has_butterflies ? from[i] - term : upper;
    }
  }

  template <size_t width, typename Coefficient>
  [[gnu::always_inline]] static void run(Coefficient* polynomial) {
    Polynomial even;
    Polynomial odd;
    convert_coefficients(even.data(), polynomial);
    step<true>(odd, even, 0);
    for (int layer = 1; layer < 7; layer += 2) {
      step<true>(even, odd, layer);
      step<true>(odd, even, layer + 1);
    }
    step<Ring::layers == 8>(even, odd, 7);
    convert_coefficients(polynomial, even.data());
  }
};

template <typename Ring, bool divides>
struct InverseTransform {
  template <bool has_butterflies>
  [[gnu::always_inline]] static void step(Polynomial& to, const Polynomial& from, int layer) {
    for (size_t i = 0; i < half_coefficients; i++) {
      const uint32_t first = from[2 * i];
      const uint32_t second = from[2 * i + 1];
      to[i] = has_butterflies ? first + second : first;
      to[half_coefficients + i] =
          has_butterflies ? Ring::product(first - second, Ring::template factors<true>[layer][i]) : second;
    }
  }

  template <size_t width, typename Coefficient>
  [[gnu::always_inline]] static void run(Coefficient* polynomial) {
    Polynomial even;
    Polynomial odd;
    convert_coefficients(even.data(), polynomial);
    step<Ring::layers == 8>(odd, even, 7);
    for (int layer = 6; layer > 0; layer -= 2) {
      step<true>(even, odd, layer);
      step<true>(odd, even, layer - 1);
    }
    step<true>(even, odd, 0);
    if constexpr (divides) {
      for (uint32_t& each : even) each = Ring::product(each, Ring::scaled_divisor);
    }
    convert_coefficients(polynomial, even.data());
  }
};

// The transform leaves 128 polynomials of degree one, each modulo x^2 minus an odd power of the root.
struct KemProduct {
  static constexpr auto odd_powers = [] {
    std::array<uint32_t, half_coefficients> powers{};
    for (size_t i = 0; i < powers.size(); i++) powers[i] = KemRing::scaled_power(2 * KemRing::reversed(i) + 1);
    return powers;
  }();

  template <size_t width>
  [[gnu::always_inline]] static void run(int16_t* product, const int16_t* left, const int16_t* right) {
    constexpr auto times = KemRing::product;
    Polynomial a;
    Polynomial b;
    Polynomial result;
    convert_coefficients(a.data(), left);
    convert_coefficients(b.data(), right);
    for (size_t i = 0; i < half_coefficients; i++) {
      const size_t low = 2 * i;
      const size_t high = 2 * i + 1;
      result[low] =
          times(times(a[low], b[low]) + times(times(a[high], b[high]), odd_powers[i]), KemRing::radix_squared);
      result[high] = times(times(a[low], b[high]) + times(a[high], b[low]), KemRing::radix_squared);
    }
    convert_coefficients(product, result.data());
  }
};

struct DsaProduct {
  template <size_t width>
  [[gnu::always_inline]] static void run(int32_t* product, const int32_t* left, const int32_t* right) {
    Polynomial result;
    for (size_t i = 0; i < all_coefficients; i++)
      result[i] = DsaRing::product(left[i], DsaRing::product(right[i], DsaRing::radix_squared));
    convert_coefficients(product, result.data());
  }
};

struct DsaScaling {
  template <size_t width>
  [[gnu::always_inline]] static void run(int32_t* polynomial, int32_t factor) {
    for (size_t i = 0; i < all_coefficients; i++)
      polynomial[i] = static_cast<int32_t>(DsaRing::product(polynomial[i], factor));
  }
};

}  // namespace

void ml_kem_transform(int16_t* polynomial) { run_widest<ForwardTransform<KemRing>>(polynomial); }
void ml_kem_transform_back(int16_t* polynomial) { run_widest<InverseTransform<KemRing, true>>(polynomial); }
void ml_kem_multiply(int16_t* product, const int16_t* left, const int16_t* right) {
  run_widest<KemProduct>(product, left, right);
}

void ml_dsa_transform(int32_t* polynomial) { run_widest<ForwardTransform<DsaRing>>(polynomial); }
void ml_dsa_transform_back(int32_t* polynomial) { run_widest<InverseTransform<DsaRing, false>>(polynomial); }
void ml_dsa_multiply(int32_t* product, const int32_t* left, const int32_t* right) {
  run_widest<DsaProduct>(product, left, right);
}
void ml_dsa_scale(int32_t* polynomial, int32_t factor) { run_widest<DsaScaling>(polynomial, factor); }

}  // namespace vm::crypto

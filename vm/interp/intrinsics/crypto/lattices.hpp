#pragma once

#include <cstdint>
#include <optional>

#include "crypto/lattices.hpp"
#include "interp/intrinsics/body.hpp"

// The polynomials of ML_KEM and ML_DSA. Each method returns 1, which means nothing. Some take a table of roots last,
// which neither they nor these use.
namespace vm::intrinsic_body {

template <typename T, void (*transform)(T*)>
std::optional<int32_t> transformed(Array<T> polynomial) {
  if (polynomial.size() != crypto::lattice_coefficients) return {};
  transform(polynomial.data());
  return 1;
}

template <typename T, void (*multiply)(T*, const T*, const T*)>
std::optional<int32_t> multiplied(Array<T> product, Array<T> left, Array<T> right) {
  constexpr size_t size = crypto::lattice_coefficients;
  if (product.size() != size || left.size() != size || right.size() != size) return {};
  multiply(product.data(), left.data(), right.data());
  return 1;
}

inline std::optional<int32_t> scaled_by(Array<int32_t> polynomial, int32_t factor) {
  if (polynomial.size() != crypto::lattice_coefficients) return {};
  crypto::ml_dsa_scale(polynomial.data(), factor);
  return 1;
}

}  // namespace vm::intrinsic_body

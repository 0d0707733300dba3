#pragma once

#include <cstddef>
#include <cstdint>

// The number-theoretic transforms of ML-KEM (FIPS 203) and ML-DSA (FIPS 204), in constant time. Each product is
// Montgomery's, with the JDK's radix, and sums are not reduced. So each coefficient is the same integer as the JDK's.
// Arguments may be the same array.
namespace vm::crypto {

inline constexpr size_t lattice_coefficients = 256;

void ml_kem_transform(int16_t* polynomial);
void ml_kem_transform_back(int16_t* polynomial);
// Of two transformed polynomials.
void ml_kem_multiply(int16_t* product, const int16_t* left, const int16_t* right);

void ml_dsa_transform(int32_t* polynomial);
// Without the final division by 256.
void ml_dsa_transform_back(int32_t* polynomial);
void ml_dsa_multiply(int32_t* product, const int32_t* left, const int32_t* right);
// By `factor` over the radix.
void ml_dsa_scale(int32_t* polynomial, int32_t factor);

}  // namespace vm::crypto

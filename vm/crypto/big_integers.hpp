#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// Arithmetic on the digits of BigInteger, which are 32 bits each, the most significant first. No operand is empty or
// overlaps the result, unless it says so.
namespace vm::crypto {

using Digits = std::span<const uint32_t>;

// Adds `factor` times `digits` to as many of `sum`, and returns the carry. `digits` may be empty.
uint32_t add_product(uint32_t* sum, Digits digits, uint32_t factor);
// The same for a difference and its borrow.
uint32_t subtract_product(uint32_t* difference, Digits digits, uint32_t factor);

// The result has as many digits as both factors.
void multiply(uint32_t* product, Digits left, Digits right);
void square(uint32_t* product, Digits digits);

// Montgomery's product, in as many digits as the modulus and each factor. The modulus times `inverse` is -1 in the
// lowest 64 bits. Returns false, with nothing written, unless that holds, the digits are even in number and not too
// many, and one subtraction reduces the result.
bool montgomery_multiply(uint32_t* product, const uint32_t* left, const uint32_t* right, Digits modulus,
                         uint64_t inverse);

// Each of `count` digits gets the 32 bits that start `bits` into that digit of `from`, from 1 to 31. So one more is
// read. `to` may be `from`, or the digit after it.
void shift_digits_left(uint32_t* to, const uint32_t* from, size_t count, int bits);

}  // namespace vm::crypto

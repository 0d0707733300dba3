#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vm {

// An argument of a C function, which is in an array of 64-bit words.
struct NativeParameter {
  enum class Kind : uint8_t {
    integer,   // A narrow one is extended to 32 bits.
    floating,  // The bits of a float or a double.
    cell,      // The function gets the word's address, or null if its low half is zero.
  };

  auto operator<=>(const NativeParameter&) const = default;

  uint8_t word = 0;
  Kind kind = Kind::integer;
};

// Where the platform's convention puts the arguments of a C function that takes two pointers, and then up to 255 more.
// That is worked out once, so that a call only loads them.
class NativeSignature {
 public:
  NativeSignature(std::span<const NativeParameter> parameters, bool returns_floating);

  // `words` has one at least. The bits above a narrow result are undefined.
  uint64_t call(void* function, const void* first, const void* second, const uint64_t* words) const {
    return caller_(first, second, function, words, sources_.data());
  }

  bool operator<(const NativeSignature& other) const;

 private:
  using Caller = uint64_t (*)(const void*, const void*, void*, const uint64_t*, const NativeParameter*);

  Caller caller_;
  // What goes in each floating register, then in each integer one, and then in each word of the stack.
  std::vector<NativeParameter> sources_;
};

}  // namespace vm

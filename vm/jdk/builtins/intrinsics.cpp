// Methods of the library whose bytecode is replaced by C++ that gives the same results and exceptions.
#include <algorithm>

#include "jdk/builtins/builtins.hpp"
#include "runtime/exceptions.hpp"

namespace vm {
namespace {

std::span<const uint8_t> bytes_of(Handle array) {
  require_non_null(array);
  return {array->elements<uint8_t>(), static_cast<size_t>(array.length())};
}

bool latin1_equals(Handle left, Handle right) {
  const std::span<const uint8_t> first = bytes_of(left);
  const std::span<const uint8_t> second = bytes_of(right);
  return std::equal(first.begin(), first.end(), second.begin(), second.end());
}

int32_t latin1_hash_code(Handle value) {
  uint32_t hash = 0;
  for (const uint8_t character : bytes_of(value)) hash = 31 * hash + character;
  return static_cast<int32_t>(hash);
}

constexpr Builtin table[] = {
    {"java/lang/StringLatin1", "equals", "([B[B)Z", builtin<latin1_equals>},
    {"java/lang/StringLatin1", "hashCode", "([B)I", builtin<latin1_hash_code>},
};

}  // namespace

std::span<const Builtin> intrinsic_builtins() { return table; }

}  // namespace vm

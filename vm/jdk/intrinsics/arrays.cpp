#include <algorithm>
#include <cstring>

#include "base/memory/memory_order.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "object/klass.hpp"
#include "runtime/reference_copy.hpp"

namespace vm {
namespace {

Done copy(Object* source, int32_t source_index, Object* target, int32_t target_index, int32_t length) {
  const Klass* klass = target->klass();
  if (!klass->is_array() || (source->klass() != klass && !source->klass()->is_subtype_of(klass)) ||
      (source_index | target_index | length) < 0 || length > source->length() - source_index ||
      length > target->length() - target_index) {
    return {};
  }
  const auto bytes = [&](int32_t elements) { return static_cast<size_t>(elements) << klass->element_shift; };
  void* to = target->elements<uint8_t>() + bytes(target_index);
  const void* from = source->elements<uint8_t>() + bytes(source_index);
  if (klass->shape != Shape::reference_array) {
    copy_whole_values(to, from, bytes(length));
  } else if (length != 0) {
    move_references(to, from, bytes(length));
    target->remember(Object::ref_element_offset(target_index), bytes(length));
  }
  return done;
}

template <typename T>
Done fill_range(Array<T> array, int32_t from, int32_t to, T value) {
  if (from < 0 || from > to || static_cast<size_t>(to) > array.size()) return {};
  fill_whole_values(array.data() + from, array.data() + to, value);
  return done;
}

template <typename T>
void fill(Array<T> array, T value) {
  fill_whole_values(array.data(), array.data() + array.size(), value);
}

// As bastore does, these keep the lowest bit of a boolean.
Done fill_boolean_range(Array<int8_t> array, int32_t from, int32_t to, int32_t value) {
  return fill_range(array, from, to, static_cast<int8_t>(value & 1));
}

void fill_booleans(Array<int8_t> array, int32_t value) { fill(array, static_cast<int8_t>(value & 1)); }

// Only null is sure to fit, and it needs no card.
Done clear_range(Array<Ref> array, int32_t from, int32_t to, Ref value) {
  return value == Ref::null ? fill_range(array, from, to, value) : Done();
}

Done clear(Array<Ref> array, Ref value) { return clear_range(array, 0, static_cast<int32_t>(array.size()), value); }

template <typename T>
int32_t hash_code(Array<T> array) {
  uint32_t hash = 1;
  for (const T element : array) hash = 31 * hash + static_cast<uint32_t>(element);
  return static_cast<int32_t>(hash);
}

// The index of the first difference, or else the complement of how many elements are left to compare. The method
// compares whole longs, and then one int of smaller elements.
std::optional<int32_t> mismatch(Object* left, int64_t left_offset, Object* right, int64_t right_offset, int32_t length,
                                int32_t shift) {
  if (length < 0 || shift < 0 || shift > 3) return {};
  const uint8_t* first = left->bytes() + left_offset;
  const uint8_t* second = right->bytes() + right_offset;
  const int32_t tail = shift == 2 ? length % 2 : length & (3 >> shift);
  const size_t size = static_cast<size_t>(length - tail) << shift;
  constexpr size_t stride = 64;
  size_t same = 0;
  while (same < size && std::memcmp(first + same, second + same, std::min(stride, size - same)) == 0) same += stride;
  if (same >= size) return ~tail;
  return static_cast<int32_t>((std::mismatch(first + same, first + size, second + same).first - first) >> shift);
}

std::optional<int32_t> identity_hash_if_set(Object* object) {
  const uint32_t hash = object->mark().load(std::memory_order_relaxed) >> Mark::hash_shift;
  return hash != 0 ? std::optional(static_cast<int32_t>(hash)) : std::nullopt;
}

constexpr const char* arrays = "java/util/Arrays";

constexpr Builtin array_table[] = {
    {"java/lang/System", "arraycopy", nullptr, intrinsic<copy>},
    {"java/lang/System", "identityHashCode", nullptr, intrinsic<identity_hash_if_set>},
    {"java/lang/Object", "hashCode", nullptr, intrinsic<identity_hash_if_set>},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     intrinsic<mismatch>},
    {arrays, "fill", "([ZZ)V", intrinsic<fill_booleans>},
    {arrays, "fill", "([BB)V", intrinsic<fill<int8_t>>},
    {arrays, "fill", "([CC)V", intrinsic<fill<int16_t>>},
    {arrays, "fill", "([SS)V", intrinsic<fill<int16_t>>},
    {arrays, "fill", "([II)V", intrinsic<fill<int32_t>>},
    {arrays, "fill", "([FF)V", intrinsic<fill<int32_t>>},
    {arrays, "fill", "([JJ)V", intrinsic<fill<int64_t>>},
    {arrays, "fill", "([DD)V", intrinsic<fill<int64_t>>},
    {arrays, "fill", "([Ljava/lang/Object;Ljava/lang/Object;)V", intrinsic<clear>},
    {arrays, "fill", "([ZIIZ)V", intrinsic<fill_boolean_range>},
    {arrays, "fill", "([BIIB)V", intrinsic<fill_range<int8_t>>},
    {arrays, "fill", "([CIIC)V", intrinsic<fill_range<int16_t>>},
    {arrays, "fill", "([SIIS)V", intrinsic<fill_range<int16_t>>},
    {arrays, "fill", "([IIII)V", intrinsic<fill_range<int32_t>>},
    {arrays, "fill", "([FIIF)V", intrinsic<fill_range<int32_t>>},
    {arrays, "fill", "([JIIJ)V", intrinsic<fill_range<int64_t>>},
    {arrays, "fill", "([DIID)V", intrinsic<fill_range<int64_t>>},
    {arrays, "fill", "([Ljava/lang/Object;IILjava/lang/Object;)V", intrinsic<clear_range>},
    {arrays, "hashCode", "([B)I", intrinsic<hash_code<int8_t>>},
    {arrays, "hashCode", "([C)I", intrinsic<hash_code<char16_t>>},
    {arrays, "hashCode", "([I)I", intrinsic<hash_code<int32_t>>},
};

}  // namespace

std::span<const Builtin> array_intrinsics() { return array_table; }

}  // namespace vm

#include "debug/values/map_lookup.hpp"

#include <algorithm>

#include "debug/values/arithmetic.hpp"
#include "debug/values/simple_contents.hpp"

namespace vm::debugger {
namespace {

class WantedKey {
 public:
  enum class Match { none, loose, exact };

  explicit WantedKey(const Evaluated& key) : value_(unboxed(key.value)) {
    if (key.literal != nullptr) text_ = *key.literal;
    if (const std::optional<HeapText> text = string_characters(key.value)) text_ = text->first(text->length);
  }

  // Its hashCode(), for the commonest keys.
  std::optional<int32_t> hash() const {
    if (text_) {
      uint32_t sum = 0;
      for (const char16_t unit : *text_) sum = 31 * sum + unit;
      return static_cast<int32_t>(sum);
    }
    if (!is_integral_type(value_.type)) return {};
    return static_cast<int32_t>(value_.type == BasicType::long_ ? value_.bits ^ value_.bits >> 32 : value_.bits);
  }

  Match match(const TypedValue& key) const {
    if (text_) {
      const std::optional<HeapText> text = any_characters(key);
      if (!text || !text->equals(*text_)) return Match::none;
      return string_characters(key) ? Match::exact : Match::loose;
    }
    const TypedValue other = unboxed(key);
    if (other.type == value_.type) return other.bits == value_.bits ? Match::exact : Match::none;
    const bool are_numbers = is_numeric_type(other.type) && is_numeric_type(value_.type);
    return are_numbers && apply_to_numbers(BinaryOperator::equal, other, value_).bits != 0 ? Match::loose : Match::none;
  }

  bool has_type_of(const TypedValue& key) const {
    return text_ ? string_characters(key).has_value() : unboxed(key).type == value_.type;
  }

 private:
  TypedValue value_;
  std::optional<std::u16string> text_;
};

// Judged by a sample, since the keys of a map nearly always have one type.
bool has_keys_of_other_types(const CollectionView& map, const WantedKey& wanted) {
  constexpr size_t sample = 32;
  return std::ranges::any_of(map.items(0, sample),
                             [&](const CollectionItem& entry) { return !wanted.has_type_of(entry.key.value); });
}

}  // namespace

std::optional<Evaluated> value_for_key(const CollectionView& map, const Evaluated& key) {
  std::optional<Evaluated> found;
  if (map.is_identity_map() && is_object(key.value)) {
    map.for_each_entry({}, [&](const CollectionItem& entry) {
      if (entry.key.value.ref() == key.value.ref()) found = entry.value;
      return !found;
    });
    return found;
  }
  const WantedKey wanted(key);
  const auto consider = [&](const CollectionItem& entry) {
    const WantedKey::Match match = wanted.match(entry.key.value);
    if (match == WantedKey::Match::exact || (match == WantedKey::Match::loose && !found)) found = entry.value;
    return match != WantedKey::Match::exact;
  };
  // A condition may ask at every hit, so the key's own bucket comes first. A loose match may lie in any other.
  const std::optional<int32_t> hash = wanted.hash();
  map.for_each_entry(hash, consider);
  if (!found && hash && has_keys_of_other_types(map, wanted)) map.for_each_entry({}, consider);
  return found;
}

}  // namespace vm::debugger

#include "runtime/strings.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "base/immortal.hpp"
#include "base/text/modified_utf8.hpp"
#include "heap/roots.hpp"
#include "object/known.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

// A String's `value` and `coder`. Equal strings have equal ones, since Latin-1 is used wherever it fits.
struct Content {
  static Content of(Ref string) {
    Object* value = Object::at(Object::at(string)->field<Ref>(known::string_value));
    return {{value->elements<char>(), static_cast<size_t>(value->length())},
            Object::at(string)->field<uint8_t>(known::string_coder) != 0};
  }
  size_t hash() const { return std::hash<std::string_view>{}(bytes); }
  bool operator==(const Content&) const = default;

  std::string_view bytes;
  bool is_utf16;
};

// `content` is outside the heap.
Handle new_string(Content content) {
  const Handle value = new_byte_array({reinterpret_cast<const uint8_t*>(content.bytes.data()), content.bytes.size()});
  const Handle string = new_instance(known::String);
  string.set_ref(known::string_value, value);
  string.set<uint8_t>(known::string_coder, content.is_utf16 ? 1 : 0);
  return string;
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return static_cast<uint8_t>(byte) < 0x80; });
}

class InternTable {
 public:
  // Adds `candidate`, if there is one, when the table has no equal string.
  Handle find_or_add(Content content, Handle candidate) {
    const size_t hash = content.hash();
    const std::lock_guard lock(mutex_);
    for (auto [entry, end] = strings_.equal_range(hash); entry != end; ++entry) {
      if (entry->second != Ref::null && Content::of(entry->second) == content) return Handle(entry->second);
    }
    if (candidate) young_.push_back(&strings_.emplace(hash, candidate.ref())->second);
    return candidate;
  }

  void update(bool young_only, const std::function<void(Ref&)>& update_cell) {
    if (young_only) {
      // A cell that stays the same is of an old string.
      std::erase_if(young_, [&](Ref* cell) {
        const Ref before = *cell;
        update_cell(*cell);
        return *cell == before || *cell == Ref::null;
      });
      return;
    }
    young_.clear();
    for (auto& [hash, cell] : strings_) {
      if (cell != Ref::null) update_cell(cell);
    }
    std::erase_if(strings_, [](const auto& entry) { return entry.second == Ref::null; });
  }

 private:
  std::mutex mutex_;
  std::unordered_multimap<size_t, Ref> strings_{4096};
  std::vector<Ref*> young_;
};

}  // namespace

Handle new_string(std::u16string_view units) {
  if (std::all_of(units.begin(), units.end(), [](char16_t unit) { return unit <= 0xff; })) {
    return new_string(Content{std::string(units.begin(), units.end()), false});
  }
  return new_string(Content{{reinterpret_cast<const char*>(units.data()), units.size() * 2}, true});
}

Handle new_string(std::string_view modified_utf8) {
  if (is_ascii(modified_utf8)) return new_string(Content{modified_utf8, false});
  return new_string(decode_modified_utf8(modified_utf8));
}

int32_t string_length(Handle string) {
  const Content content = Content::of(string.ref());
  return static_cast<int32_t>(content.bytes.size() / (content.is_utf16 ? 2 : 1));
}

std::u16string string_units(Handle string) {
  const auto [bytes, is_utf16] = Content::of(string.ref());
  if (is_utf16) return {reinterpret_cast<const char16_t*>(bytes.data()), bytes.size() / 2};
  const auto* latin1 = reinterpret_cast<const uint8_t*>(bytes.data());
  return {latin1, latin1 + bytes.size()};
}

std::string string_text(Handle string) {
  const auto [bytes, is_utf16] = Content::of(string.ref());
  if (!is_utf16 && is_ascii(bytes) && bytes.find('\0') == std::string_view::npos) return std::string(bytes);
  return encode_modified_utf8(string_units(string));
}

Handle intern_string(Handle string) { return immortal<InternTable>().find_or_add(Content::of(string.ref()), string); }

Handle intern_string(std::string_view modified_utf8) {
  if (is_ascii(modified_utf8)) {
    if (const Handle found = immortal<InternTable>().find_or_add({modified_utf8, false}, {})) return found;
  }
  return intern_string(new_string(modified_utf8));
}

void update_interned_strings(bool young_only, const std::function<void(Ref&)>& update) {
  immortal<InternTable>().update(young_only, update);
}

}  // namespace vm

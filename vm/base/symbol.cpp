#include "base/symbol.hpp"

#include <cstring>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "base/immortal.hpp"

namespace vm {
namespace {

// Open addressing. A bucket repeats the hash so that a probe rarely touches the text.
class SymbolTable {
 public:
  const Symbol::Entry* intern(std::string_view text) {
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>{}(text));
    const std::lock_guard lock(mutex_);
    size_t index = hash & mask();
    for (; buckets_[index].entry != nullptr; index = (index + 1) & mask()) {
      const auto [known_hash, entry] = buckets_[index];
      if (known_hash == hash && text == std::string_view(reinterpret_cast<const char*>(entry + 1), entry->length)) {
        return entry;
      }
    }
    const Symbol::Entry* entry = copy(text, hash);
    buckets_[index] = {hash, entry};
    if (++count_ * 3 > buckets_.size() * 2) grow();
    return entry;
  }

 private:
  struct Bucket {
    uint32_t hash;
    const Symbol::Entry* entry;
  };

  size_t mask() const { return buckets_.size() - 1; }

  const Symbol::Entry* copy(std::string_view text, uint32_t hash) {
    void* memory = arena_.allocate(sizeof(Symbol::Entry) + text.size() + 1, alignof(Symbol::Entry));
    auto* entry = new (memory) Symbol::Entry{hash, static_cast<uint32_t>(text.size())};
    auto* characters = reinterpret_cast<char*>(entry + 1);
    characters[text.copy(characters, text.size())] = '\0';
    return entry;
  }

  void grow() {
    std::vector<Bucket> old(buckets_.size() * 2);
    old.swap(buckets_);
    for (const Bucket& bucket : old) {
      if (bucket.entry == nullptr) continue;
      size_t index = bucket.hash & mask();
      while (buckets_[index].entry != nullptr) index = (index + 1) & mask();
      buckets_[index] = bucket;
    }
  }

  std::mutex mutex_;
  std::pmr::monotonic_buffer_resource arena_{size_t{1} << 20};
  std::vector<Bucket> buckets_{size_t{1} << 15};
  size_t count_ = 0;
};

}  // namespace

Symbol Symbol::of(std::string_view text) { return Symbol(immortal<SymbolTable>().intern(text)); }

}  // namespace vm

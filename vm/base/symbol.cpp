#include "base/symbol.hpp"

#include <atomic>
#include <cstring>
#include <mutex>
#include <vector>

#include "base/immortal.hpp"

namespace vm {
namespace {

constexpr uint32_t kept_for_good = 1U << 31;

std::atomic_ref<uint32_t> holders_of(const Symbol::Entry* entry) { return std::atomic_ref(entry->holders); }

// Open addressing. A bucket repeats the hash so that a probe rarely touches the text.
// An entry gains its first holder and loses its last under the lock.
class SymbolTable {
 public:
  const Symbol::Entry* hold(std::string_view text) {
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>{}(text));
    const std::lock_guard lock(mutex_);
    size_t index = hash & mask();
    for (; buckets_[index].entry != nullptr; index = (index + 1) & mask()) {
      const auto [known_hash, entry] = buckets_[index];
      if (known_hash == hash && text == std::string_view(reinterpret_cast<const char*>(entry + 1), entry->length)) {
        holders_of(entry)++;
        return entry;
      }
    }
    if ((count_ + 1) * 3 > buckets_.size() * 2) {
      grow();
      index = free_bucket(hash);
    }
    buckets_[index] = {hash, copy(text, hash)};
    count_++;
    return buckets_[index].entry;
  }

  void release(const Symbol::Entry* entry) {
    for (uint32_t holders = holders_of(entry); holders > 1;) {
      if (holders_of(entry).compare_exchange_weak(holders, holders - 1)) return;
    }
    const std::lock_guard lock(mutex_);
    if (--holders_of(entry) != 0) return;
    size_t index = entry->hash & mask();
    while (buckets_[index].entry != entry) index = (index + 1) & mask();
    vacate(index);
    count_--;
    operator delete(const_cast<Symbol::Entry*>(entry));
  }

  size_t count() {
    const std::lock_guard lock(mutex_);
    return count_;
  }

 private:
  struct Bucket {
    uint32_t hash;
    const Symbol::Entry* entry;
  };

  size_t mask() const { return buckets_.size() - 1; }

  static const Symbol::Entry* copy(std::string_view text, uint32_t hash) {
    void* memory = operator new(sizeof(Symbol::Entry) + text.size() + 1);
    auto* entry = new (memory) Symbol::Entry{hash, static_cast<uint32_t>(text.size()), 1};
    auto* characters = reinterpret_cast<char*>(entry + 1);
    characters[text.copy(characters, text.size())] = '\0';
    return entry;
  }

  size_t free_bucket(uint32_t hash) const {
    size_t index = hash & mask();
    while (buckets_[index].entry != nullptr) index = (index + 1) & mask();
    return index;
  }

  // Moves back each later entry whose search would stop at the gap.
  void vacate(size_t gap) {
    for (size_t index = (gap + 1) & mask(); buckets_[index].entry != nullptr; index = (index + 1) & mask()) {
      if (((index - buckets_[index].hash) & mask()) < ((index - gap) & mask())) continue;
      buckets_[gap] = buckets_[index];
      gap = index;
    }
    buckets_[gap] = {};
  }

  void grow() {
    std::vector<Bucket> old(buckets_.size() * 2);
    old.swap(buckets_);
    for (const Bucket& bucket : old) {
      if (bucket.entry != nullptr) buckets_[free_bucket(bucket.hash)] = bucket;
    }
  }

  std::mutex mutex_;
  std::vector<Bucket> buckets_{size_t{1} << 15};
  size_t count_ = 0;
};

}  // namespace

Symbol Symbol::of(std::string_view text) {
  const CountedSymbol held(text);
  holders_of(held.entry_) |= kept_for_good;
  return held;
}

size_t Symbol::count() { return immortal<SymbolTable>().count(); }

CountedSymbol::CountedSymbol(std::string_view text) { entry_ = immortal<SymbolTable>().hold(text); }

CountedSymbol::CountedSymbol(Symbol symbol) : Symbol(symbol) {
  if (entry_ != nullptr) holders_of(entry_)++;
}

void CountedSymbol::release() { immortal<SymbolTable>().release(entry_); }

Symbol CountedSymbol::set_once(std::string_view text) {
  CountedSymbol made(text);
  const Symbol symbol = made;
  if (const Entry* unset = nullptr; std::atomic_ref(entry_).compare_exchange_strong(unset, made.entry_)) {
    made.entry_ = nullptr;
  }
  return symbol;
}

}  // namespace vm

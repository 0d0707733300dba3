#include "base/symbol.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <vector>

#include "base/immortal.hpp"
#include "base/memory/memory.hpp"

namespace vm {
namespace {

constexpr uint32_t kept_for_good = 1U << 31;

std::atomic_ref<uint32_t> holders_of(const Symbol::Entry* entry) { return std::atomic_ref(entry->holders); }

bool is_counted(const Symbol::Entry* entry) {
  return holders_of(entry).load(std::memory_order_relaxed) < kept_for_good;
}

// Open addressing. A bucket repeats the hash so that a probe rarely touches the text.
// An entry gains its first holder and loses its last under the lock.
class SymbolTable {
 public:
  const Symbol::Entry* hold(std::string_view text, uint32_t holders) {
    const uint32_t hash = hash_of(text);
    const std::lock_guard lock(mutex_);
    return find_or_add(text, hash, holders);
  }

  // Nearly every probe misses the processor's caches, so those of a batch are started together.
  template <typename Take>
  void keep_for_good(std::span<const std::string_view> texts, Take take) {
    constexpr size_t batch = 32;
    std::array<uint32_t, batch> hashes;
    const std::lock_guard lock(mutex_);
    while (!texts.empty()) {
      const size_t count = std::min(batch, texts.size());
      for (size_t i = 0; i < count; i++) __builtin_prefetch(&buckets_[(hashes[i] = hash_of(texts[i])) & mask()]);
      for (size_t i = 0; i < count; i++) {
        if (const Bucket& first = buckets_[hashes[i] & mask()]; first.hash == hashes[i])
          __builtin_prefetch(first.entry);
      }
      for (size_t i = 0; i < count; i++) take(find_or_add(texts[i], hashes[i], kept_for_good));
      texts = texts.subspan(count);
    }
  }

  void release(const Symbol::Entry* entry) {
    for (uint32_t holders = holders_of(entry); holders > 1;) {
      if (holders >= kept_for_good || holders_of(entry).compare_exchange_weak(holders, holders - 1)) return;
    }
    const std::lock_guard lock(mutex_);
    if (!is_counted(entry) || --holders_of(entry) != 0) return;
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

  static uint32_t hash_of(std::string_view text) { return static_cast<uint32_t>(std::hash<std::string_view>{}(text)); }

  // `holders` is 1 or kept_for_good.
  const Symbol::Entry* find_or_add(std::string_view text, uint32_t hash, uint32_t holders) {
    size_t index = hash & mask();
    for (; buckets_[index].entry != nullptr; index = (index + 1) & mask()) {
      const auto [known_hash, entry] = buckets_[index];
      if (known_hash == hash && text == std::string_view(reinterpret_cast<const char*>(entry + 1), entry->length)) {
        if (is_counted(entry)) holders_of(entry) += holders;
        return entry;
      }
    }
    if ((count_ + 1) * 3 > buckets_.size() * 2) {
      grow();
      index = free_bucket(hash);
    }
    buckets_[index] = {hash, copy(text, hash, holders)};
    count_++;
    return buckets_[index].entry;
  }

  const Symbol::Entry* copy(std::string_view text, uint32_t hash, uint32_t holders) {
    const size_t size = sizeof(Symbol::Entry) + text.size() + 1;
    void* memory = holders == kept_for_good ? never_freed(size) : operator new(size);
    auto* entry = new (memory) Symbol::Entry{hash, static_cast<uint32_t>(text.size()), holders};
    auto* characters = reinterpret_cast<char*>(entry + 1);
    characters[text.copy(characters, text.size())] = '\0';
    return entry;
  }

  void* never_freed(size_t size) {
    size = align_up(size, alignof(Symbol::Entry));
    if (const size_t chunk = std::max(size, 32 * kilobyte); size > spare_.size())
      spare_ = {new std::byte[chunk], chunk};
    return std::exchange(spare_, spare_.subspan(size)).data();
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
  std::span<std::byte> spare_;
};

}  // namespace

Symbol Symbol::of(std::string_view text) {
  Symbol symbol;
  symbol.entry_ = immortal<SymbolTable>().hold(text, kept_for_good);
  return symbol;
}

std::vector<Symbol> Symbol::of_each(std::span<const std::string_view> texts) {
  std::vector<Symbol> symbols;
  symbols.reserve(texts.size());
  immortal<SymbolTable>().keep_for_good(texts, [&](const Entry* entry) { symbols.emplace_back().entry_ = entry; });
  return symbols;
}

size_t Symbol::count() { return immortal<SymbolTable>().count(); }

CountedSymbol::CountedSymbol(std::string_view text) { entry_ = immortal<SymbolTable>().hold(text, 1); }

CountedSymbol::CountedSymbol(Symbol symbol) : Symbol(symbol) {
  if (entry_ != nullptr && is_counted(entry_)) holders_of(entry_)++;
}

void CountedSymbol::release() { immortal<SymbolTable>().release(entry_); }

Symbol CountedSymbol::set_once(CountedSymbol made) {
  const Symbol symbol = made;
  if (const Entry* unset = nullptr; std::atomic_ref(entry_).compare_exchange_strong(unset, made.entry_)) {
    made.entry_ = nullptr;
  }
  return symbol;
}

}  // namespace vm

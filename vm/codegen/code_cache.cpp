#include "codegen/code_cache.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/fatal.hpp"

namespace vm {

CodeCache::CodeCache(std::unique_ptr<AbstractICache> icache, size_t heap_size)
    : icache_(std::move(icache)), heap_(heap_size) {
  icache_->initialize();
}

// An aligned word lies in one cache line, so no processor fetches a part of it.
void CodeCache::patch_word(const uint8_t* address, uint32_t word) {
  guarantee(reinterpret_cast<uintptr_t>(address) % sizeof word == 0 && heap_.blob_at(address) != nullptr,
            "only an aligned word in the code heap can be patched");
  std::atomic_ref(*reinterpret_cast<uint32_t*>(heap_.writable_view_of(address))).store(word, std::memory_order_release);
  icache_->invalidate_word(address);
}

const CodeBlob& CodeCache::add_permanent(CodeBlob blob) {
  const std::lock_guard lock(mutex_);
  return permanent_.emplace_back(std::move(blob));
}

const CodeBlob* CodeCache::find_blob(const void* address) const {
  if (const CodeBlob* compiled = heap_.blob_at(address)) return compiled;
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(permanent_, [&](const CodeBlob& blob) { return holds(blob.code, address); });
  return found != permanent_.end() ? &*found : nullptr;
}

void CodeCache::add_stub(StubCode stub) {
  const std::lock_guard lock(mutex_);
  if (perf_map_) perf_map_->add(stub.code, stub.name());
  stubs_.push_back(std::move(stub));
}

const StubCode* CodeCache::find_stub(const void* address) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(stubs_, [&](const StubCode& stub) { return holds(stub.code, address); });
  return found != stubs_.end() ? &*found : nullptr;
}

std::vector<const StubCode*> CodeCache::stubs() const {
  const std::lock_guard lock(mutex_);
  std::vector<const StubCode*> all;
  all.reserve(stubs_.size());
  for (const StubCode& stub : stubs_) all.push_back(&stub);
  return all;
}

void CodeCache::write_perf_map() { perf_map_.emplace(stubs()); }

void CodeCache::add_to_perf_map(const CodeBlob& blob) {
  if (perf_map_) perf_map_->add(blob.code, blob.name);
}

}  // namespace vm

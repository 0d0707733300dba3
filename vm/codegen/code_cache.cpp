#include "codegen/code_cache.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "base/immortal.hpp"
#include "base/memory/low_memory.hpp"
#include "base/settings/options.hpp"

namespace vm {
namespace {

constexpr size_t code_granule = 64;

// These two map executable memory over `pages`, and return a writable view of it, or MAP_FAILED.

void* map_file_twice(std::span<uint8_t> pages) {
  const int file = memfd_create("codelet-vm code", MFD_CLOEXEC);
  if (file < 0) return MAP_FAILED;
  const bool is_mapped =
      ftruncate(file, static_cast<off_t>(pages.size())) == 0 &&
      mmap(pages.data(), pages.size(), PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
  void* view = is_mapped ? mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return view;
}

// This needs no descriptor, and is not subject to `ulimit -f`. But emulators lack mremap's way of making a second view,
// which is an old size of 0.
void* map_anonymous_twice(std::span<uint8_t> pages) {
  constexpr int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if (mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) return MAP_FAILED;
  void* view = mremap(pages.data(), 0, pages.size(), MREMAP_MAYMOVE);
  return mprotect(pages.data(), pages.size(), PROT_READ | PROT_EXEC) == 0 ? view : MAP_FAILED;
}

struct CacheMemory {
  // If the system refuses, the cache has no room.
  void map() {
    const std::span<uint8_t> pages = reserve_low_pages(options().compiler.code_cache_size);
    owners = Mapping(pages.size() / code_granule * sizeof(void*), Usage::sparse);
    void* view = map_file_twice(pages);
    if (view == MAP_FAILED) view = map_anonymous_twice(pages);
    if (view == MAP_FAILED) return;
    writable = static_cast<uint8_t*>(view);
    executable = pages.data();
    size = gaps[0] = pages.size();
  }

  CodeBlob** owner_of(size_t offset) const {
    return reinterpret_cast<CodeBlob**>(owners.begin()) + offset / code_granule;
  }

  std::mutex mutex;
  bool is_mapped = false;
  uint8_t* writable = nullptr;
  const uint8_t* executable = nullptr;
  std::atomic<size_t> size = 0;
  Mapping owners;                 // The blob of each granule.
  std::map<size_t, size_t> gaps;  // Their sizes, by offset.
};

}  // namespace

bool CodeCache::add(CodeBuffer& buffer, CodeBlob& blob) {
  const size_t size = buffer.pack();
  const size_t taken = align_up(size, code_granule);
  auto& cache = immortal<CacheMemory>();
  const std::lock_guard lock(cache.mutex);
  if (!std::exchange(cache.is_mapped, true)) cache.map();
  const auto gap = std::ranges::find_if(cache.gaps, [&](const auto& each) { return each.second >= taken; });
  if (gap == cache.gaps.end()) return false;
  const auto [offset, room] = *gap;
  if (room != taken) cache.gaps[offset + taken] = room - taken;
  cache.gaps.erase(offset);
  blob = buffer.copy_to(cache.writable + offset, {cache.executable + offset, size}, blob.name);
  std::fill_n(cache.owner_of(offset), taken / code_granule, &blob);
  return true;
}

void CodeCache::release(std::span<const uint8_t> code) {
  auto& cache = immortal<CacheMemory>();
  const std::lock_guard lock(cache.mutex);
  const auto gap = cache.gaps.emplace(code.data() - cache.executable, align_up(code.size(), code_granule)).first;
  std::fill_n(cache.owner_of(gap->first), gap->second / code_granule, nullptr);
  const auto absorb_next = [&](auto first) {
    const auto next = std::next(first);
    if (next == cache.gaps.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    cache.gaps.erase(next);
  };
  absorb_next(gap);
  if (gap != cache.gaps.begin()) absorb_next(std::prev(gap));
}

CodeBlob* CodeCache::blob_at(const void* address) {
  const auto& cache = immortal<CacheMemory>();
  const size_t size = cache.size;
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(cache.executable);
  return offset < size ? *cache.owner_of(offset) : nullptr;
}

}  // namespace vm

#include "base/memory/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "base/os/process_limits.hpp"

namespace vm {
namespace {

uint8_t* page_above(uint8_t* address) {
  const auto value = reinterpret_cast<uintptr_t>(address);
  return address + (align_up(value, page_size()) - value);
}

uint8_t* page_below(uint8_t* address) { return address - reinterpret_cast<uintptr_t>(address) % page_size(); }

}  // namespace

size_t page_size() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

uint8_t* map_memory(uint8_t* address, size_t size, Usage usage) {
  if (data_limit() == unlimited) usage = Usage::whole;
  void* memory = mmap(address, size, usage == Usage::committed ? PROT_NONE : PROT_READ | PROT_WRITE,
                      (usage == Usage::sparse ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  if (address == nullptr || memory == address) return static_cast<uint8_t*>(memory);
  munmap(memory, size);
  return nullptr;
}

bool commit_memory(uint8_t* begin, uint8_t* end) {
  return data_limit() == unlimited ||
         mprotect(page_below(begin), page_above(end) - page_below(begin), PROT_READ | PROT_WRITE) == 0;
}

Mapping::Mapping(size_t size, Usage usage) : begin_(map_memory(nullptr, size, usage)), size_(size) {
  if (begin_ == nullptr) throw std::bad_alloc();
}

Mapping::Mapping(Mapping&& other) noexcept { *this = std::move(other); }

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(begin_, other.begin_);
  std::swap(size_, other.size_);
  return *this;
}

Mapping::~Mapping() {
  if (begin_ != nullptr) munmap(begin_, size_);
}

void discard_memory(uint8_t* begin, uint8_t* end) {
  uint8_t* first_page = std::min(page_above(begin), end);
  uint8_t* last_page = std::max(page_below(end), first_page);
  std::memset(begin, 0, first_page - begin);
  madvise(first_page, last_page - first_page, MADV_DONTNEED);
  std::memset(last_page, 0, end - last_page);
}

void prefer_huge_pages(uint8_t* begin, uint8_t* end) {
  uint8_t* first_page = page_above(begin);
  if (first_page < end) madvise(first_page, end - first_page, MADV_HUGEPAGE);
}

void forbid_access(uint8_t* begin, size_t size) { mprotect(begin, size, PROT_NONE); }

void prepare_allocator() {
  constexpr int reserve = 24 * megabyte;
  mallopt(M_MMAP_THRESHOLD, reserve + megabyte);
  mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  static thread_local uint8_t* volatile block;
  block = static_cast<uint8_t*>(std::malloc(reserve));
  if (block == nullptr) return;
  const auto start = reinterpret_cast<uintptr_t>(block);
  uint8_t* first = block + (align_up(start + 1, huge_page_size) - start);
  // A small program ends within the next two huge pages, and should not pay for all of them.
  prefer_huge_pages(first, first + huge_page_size);
  prefer_huge_pages(first + 3 * huge_page_size, block + reserve);
  // What lies before the first stays allocated, and is never touched.
  block = static_cast<uint8_t*>(std::realloc(block, first - block));
}

}  // namespace vm

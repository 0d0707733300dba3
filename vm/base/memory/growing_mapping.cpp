#include "base/memory/growing_mapping.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <new>

#include "base/immortal.hpp"
#include "base/memory/memory.hpp"
#include "base/os/process_limits.hpp"

namespace vm {
namespace {

constexpr size_t first_size = 64 * kilobyte;

bool grows_on_demand() { return address_space_limit() != unlimited || data_limit() != unlimited; }

// Linux places mappings next to the libraries, so the addresses from half as high upward stay free.
class FreeRanges {
 public:
  uint8_t* take(size_t size) {
    const std::lock_guard lock(mutex_);
    if (auto returned = returned_.extract(size)) return returned.mapped();
    next_ += size;
    return std::bit_cast<uint8_t*>(next_ - size);
  }

  void give_back(uint8_t* begin, size_t size) {
    const std::lock_guard lock(mutex_);
    returned_.emplace(size, begin);
  }

 private:
  std::mutex mutex_;
  uintptr_t next_ = align_up(reinterpret_cast<uintptr_t>(Mapping(page_size()).begin()) / 2, gigabyte);
  std::multimap<size_t, uint8_t*> returned_;
};

}  // namespace

GrowingMapping::GrowingMapping(size_t capacity) : capacity_(capacity) {
  if (!grows_on_demand()) {
    begin_ = map_memory(nullptr, size_ = capacity);
    if (begin_ == nullptr) throw std::bad_alloc();
    return;
  }
  begin_ = immortal<FreeRanges>().take(capacity);
  // A range that fails is not given back, since something else may have come to lie there.
  if (!grow()) throw std::bad_alloc();
}

GrowingMapping::~GrowingMapping() {
  munmap(begin_, size_);
  try {
    if (grows_on_demand()) immortal<FreeRanges>().give_back(begin_, capacity_);
  } catch (const std::bad_alloc&) {
    // There are addresses to spare.
  }
}

bool GrowingMapping::grow() {
  const size_t more = std::min(std::max(size_, first_size), capacity_ - size_);
  if (more == 0 || map_memory(end(), more) == nullptr) return false;
  size_ += more;
  return true;
}

}  // namespace vm

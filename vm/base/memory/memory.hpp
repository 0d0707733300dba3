#pragma once

#include <cstddef>
#include <cstdint>

namespace vm {

inline constexpr size_t kilobyte = 1024;
inline constexpr size_t megabyte = 1024 * kilobyte;
inline constexpr size_t huge_page_size = 2 * megabyte;
inline constexpr size_t gigabyte = 1024 * megabyte;

// `alignment` is a power of two.
template <typename T>
constexpr T align_up(T value, size_t alignment) {
  return static_cast<T>((value + alignment - 1) & ~(alignment - 1));
}

size_t page_size();

// `ulimit -d` counts writable memory whether it is touched or not. This says how a mapping keeps its untouched part
// from using the limit up. Without a limit, all three are alike.
enum class Usage : uint8_t {
  whole,
  committed,  // Only what commit_memory() has been given may be touched.
  sparse,     // A stack or a side table, of which little is ever touched. It is shared memory, which is not counted.
};

// Zeroed, and at exactly `address` unless that is null. Null if the system refuses.
uint8_t* map_memory(uint8_t* address, size_t size, Usage usage = Usage::whole);
// False if the limit is reached.
bool commit_memory(uint8_t* begin, uint8_t* end);

// Zeroed, writable address space that costs memory only where it is touched.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(size_t size, Usage usage = Usage::whole);  // Throws std::bad_alloc.
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  uint8_t* begin() const { return begin_; }
  uint8_t* end() const { return begin_ + size_; }
  size_t size() const { return size_; }

 private:
  uint8_t* begin_ = nullptr;
  size_t size_ = 0;
};

// Zeroes a range of a mapping that is not sparse, and gives its whole pages back to the system.
void discard_memory(uint8_t* begin, uint8_t* end);
void prefer_huge_pages(uint8_t* begin, uint8_t* end);
// Makes whole pages fault on any access.
void forbid_access(uint8_t* begin, size_t size);

// Start-up touches megabytes of fresh memory, and a fault for each small page would be a fifth of its time.
// This makes the calling thread's next allocations come from huge pages.
void prepare_allocator();

}  // namespace vm

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/digest.hpp"
#include "base/memory/memory.hpp"

// A record of the start-up cache is a row of 32-bit words and counted lists, as they lie in memory. Only the build that
// wrote it reads it, and only if its checksum is right, so the reader checks nothing.
namespace vm {

class RecordWriter {
 public:
  explicit RecordWriter(size_t likely_size = 0) { bytes_.reserve(likely_size); }

  void word(size_t value) { append(bytes_of<uint32_t>({{static_cast<uint32_t>(value)}})); }
  template <typename T>
  void list(std::span<const T> values) {
    word(values.size());
    append(bytes_of(values));
    bytes_.resize(align_up(bytes_.size(), sizeof(uint32_t)));
  }
  void text(std::string_view text) { list<char>(text); }

  std::vector<uint8_t> finish() { return std::move(bytes_); }

 private:
  void append(std::span<const uint8_t> bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }

  std::vector<uint8_t> bytes_;
};

// What it returns points into the record.
class RecordReader {
 public:
  explicit RecordReader(std::span<const uint8_t> record) : next_(record.data()) {}

  uint32_t word() { return *take<uint32_t>(1); }
  template <typename T>
  std::span<const T> list() {
    const uint32_t count = word();
    return {take<T>(count), count};
  }
  std::string_view text() {
    const std::span<const char> characters = list<char>();
    return {characters.data(), characters.size()};
  }

 private:
  template <typename T>
  const T* take(size_t count) {
    static_assert(alignof(T) <= sizeof(uint32_t));
    return reinterpret_cast<const T*>(std::exchange(next_, next_ + align_up(count * sizeof(T), sizeof(uint32_t))));
  }

  const uint8_t* next_;
};

}  // namespace vm

#pragma once

#include <boost/endian/conversion.hpp>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "service/heap/dump_file.hpp"

namespace vm::hprof {

// Names an object, a string or a stack frame. 0 is null.
using Id = uint64_t;

enum class Record : uint8_t {
  string = 0x01,
  load_class = 0x02,
  frame = 0x04,
  trace = 0x05,
  heap_segment = 0x1c,
  heap_end = 0x2c,
};

// What the segments of the heap hold.
enum class Entry : uint8_t {
  jni_global_root = 0x01,
  jni_local_root = 0x02,
  java_frame_root = 0x03,
  sticky_class_root = 0x05,
  monitor_root = 0x07,
  thread_root = 0x08,
  class_ = 0x20,
  instance = 0x21,
  object_array = 0x22,
  primitive_array = 0x23,
  unknown_root = 0xff,
};

// HPROF's framing. It never seeks, so the file may be compressed or a pipe, and it holds one block at a time.
// Small entries share a segment, whose length is filled in before its block is written. A large one gets its own.
class Stream {
 public:
  // An entry's tag and body must fit a segment, whose length has 32 bits.
  static constexpr size_t largest_body = UINT32_MAX - 1;

  explicit Stream(DumpFile& file);

  // Exactly `size` bytes must follow. Records come before the first entry.
  void begin(Record record, size_t size);
  void begin(Entry entry, size_t size);
  void finish();

  // A whole record or entry.
  template <typename Tag, typename... Numbers>
  void write(Tag tag, Numbers... numbers) {
    begin(tag, (sizeof(numbers) + ... + 0));
    put(numbers...);
  }

  template <typename... Numbers>
  void put(Numbers... numbers) {
    (put_number(numbers), ...);
  }
  void put_bytes(std::string_view bytes);
  // Of 1, 2, 4 or 8 bytes each, in the machine's order.
  void put_values(const uint8_t* values, size_t size, size_t count);

 private:
  template <typename Number>
  void put_number(Number number) {
    if (room() < sizeof(Number)) flush();
    boost::endian::endian_store<Number, sizeof(Number), boost::endian::order::big>(&block_[used_], number);
    used_ += sizeof(Number);
  }
  template <typename Number>
  void put_each(const uint8_t* values, size_t count);

  size_t room() const { return block_.size() - used_; }
  void flush();

  DumpFile& file_;
  std::vector<uint8_t> block_;
  size_t used_ = 0;
  bool is_block_a_segment_ = false;
};

}  // namespace vm::hprof

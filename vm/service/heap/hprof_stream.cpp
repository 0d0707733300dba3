#include "service/heap/hprof_stream.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

namespace vm::hprof {
namespace {

// A record starts with its tag, a time that no reader uses, and its length.
constexpr size_t record_length_offset = sizeof(Record) + sizeof(uint32_t);
constexpr size_t record_header_size = record_length_offset + sizeof(uint32_t);

}  // namespace

Stream::Stream(DumpFile& file) : file_(file), block_(DumpFile::largest_block) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  put_bytes("JAVA PROFILE 1.0.2");
  put(uint8_t{0}, uint32_t{sizeof(Id)}, int64_t{std::chrono::duration_cast<std::chrono::milliseconds>(now).count()});
}

void Stream::begin(Record record, size_t size) { put(record, uint32_t{0}, static_cast<uint32_t>(size)); }

void Stream::begin(Entry entry, size_t size) {
  const size_t length = sizeof(entry) + size;
  if (!is_block_a_segment_ || length > room()) {
    flush();
    begin(Record::heap_segment, length);
    is_block_a_segment_ = length <= room();
  }
  put(entry);
}

void Stream::finish() {
  flush();
  write(Record::heap_end);
  flush();
}

void Stream::put_bytes(std::string_view bytes) {
  while (!bytes.empty()) {
    if (room() == 0) flush();
    const size_t count = std::min(bytes.size(), room());
    std::memcpy(&block_[used_], bytes.data(), count);
    used_ += count;
    bytes.remove_prefix(count);
  }
}

template <typename Number>
void Stream::put_each(const uint8_t* values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Number number = 0;
    std::memcpy(&number, values + i * sizeof(number), sizeof(number));
    put(number);
  }
}

void Stream::put_values(const uint8_t* values, size_t size, size_t count) {
  switch (size) {
    case 1: return put_bytes({reinterpret_cast<const char*>(values), count});
    case 2: return put_each<uint16_t>(values, count);
    case 4: return put_each<uint32_t>(values, count);
    default: return put_each<uint64_t>(values, count);
  }
}

void Stream::flush() {
  if (std::exchange(is_block_a_segment_, false)) {
    boost::endian::store_big_u32(&block_[record_length_offset], static_cast<uint32_t>(used_ - record_header_size));
  }
  if (used_ != 0) file_.write({block_.data(), std::exchange(used_, 0)});
}

}  // namespace vm::hprof

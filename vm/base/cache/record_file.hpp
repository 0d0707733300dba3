#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/cache/recent_blocks.hpp"
#include "base/digest.hpp"
#include "base/os/open_file.hpp"

namespace vm {

// A file of records, which stand on shelves. A shelf is named by a Digest, and a record on it by a number.
//
// The header leads to the index, that to each shelf's table, and that to each record. Every link has the checksum of
// what it leads to, so a damaged part reads as a missing one. Additions go at the end, with new tables and a new index,
// and the header is written last. So they appear all at once, and a reader with the old index is not disturbed.
class RecordFile {
 public:
  // A row of the index or of a table.
  struct Link {
    uint64_t name = 0;
    uint32_t offset = 0;
    uint32_t size = 0;
    uint64_t checksum = 0;
  };
  using Table = std::vector<Link>;  // In the order of the names.
  using Additions = std::map<Digest, std::map<uint64_t, std::vector<uint8_t>>>;

  // It reads as empty unless it was written with the same identity.
  RecordFile(OpenFile file, Digest identity);

  // Any thread may read. Each is empty if there is no such thing.
  Table table_of(Digest shelf) const;
  std::vector<uint8_t> read(const Table& table, uint64_t record) const;

  // Does nothing while another process is adding. A file that would grow past the limit starts again from nothing.
  static void add(OpenFile file, Digest identity, const Additions& additions, uint64_t most_bytes);

 private:
  // `seed` is part of the checksum.
  template <typename T>
  std::vector<T> follow(const Link* link, uint64_t seed) const;
  void append(const Additions& additions);

  OpenFile file_;
  mutable RecentBlocks blocks_;
  Digest identity_;
  uint64_t end_ = 0;
  Table index_;
};

}  // namespace vm

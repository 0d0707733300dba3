#include "base/cache/record_file.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace vm {
namespace {

using Link = RecordFile::Link;
using Table = RecordFile::Table;

const Link* find(const Table& table, uint64_t name) {
  const auto found = std::ranges::lower_bound(table, name, {}, &Link::name);
  return found != table.end() && found->name == name ? &*found : nullptr;
}

// Of two rows with one name, the newer stays.
Table merged(const Table& newer, const Table& older) {
  Table all;
  std::ranges::set_union(newer, older, std::back_inserter(all), {}, &Link::name, &Link::name);
  return all;
}

template <typename T>
std::span<uint8_t> room_of(std::span<T> values) {
  return {reinterpret_cast<uint8_t*>(values.data()), values.size_bytes()};
}

// Gathers small pieces into large writes.
class Appender {
 public:
  Appender(const OpenFile& file, uint64_t start) : file_(file), start_(start) {}

  Link add(uint64_t name, std::span<const uint8_t> bytes, uint64_t seed) {
    constexpr size_t enough = 128 << 10;
    const Link link{name, static_cast<uint32_t>(start_ + waiting_.size()), static_cast<uint32_t>(bytes.size()),
                    checksum_of(bytes) ^ seed};
    waiting_.insert(waiting_.end(), bytes.begin(), bytes.end());
    if (waiting_.size() >= enough) flush();
    return link;
  }

  // False if anything so far could not be written.
  bool flush() {
    is_whole_ = is_whole_ && file_.write_at(start_, waiting_);
    start_ += waiting_.size();
    waiting_.clear();
    return is_whole_;
  }

 private:
  const OpenFile& file_;
  uint64_t start_;
  std::vector<uint8_t> waiting_;
  bool is_whole_ = true;
};

}  // namespace

// The header is a link too. A link's name holds half of a Digest, and its checksum answers for the other half.
RecordFile::RecordFile(OpenFile file, Digest identity) : file_(std::move(file)), identity_(identity) {
  Link header;
  struct stat status {};
  if (!file_.read_at(0, room_of(std::span(&header, 1))) || header.name != identity.low) return;
  // Nothing vouches for the header's own size, which must not make this allocate gigabytes.
  if (fstat(file_.descriptor(), &status) != 0 || off_t{header.offset} + header.size > status.st_size) return;
  index_ = follow<Link>(&header, identity.high);
  if (!index_.empty()) end_ = header.offset + header.size;
}

template <typename T>
std::vector<T> RecordFile::follow(const Link* link, uint64_t seed) const {
  if (link == nullptr) return {};
  std::vector<T> values(link->size / sizeof(T));
  const std::span<uint8_t> bytes = room_of(std::span(values));
  if (!blocks_.read_at(file_, link->offset, bytes) || (checksum_of(bytes) ^ seed) != link->checksum) return {};
  return values;
}

Table RecordFile::table_of(Digest shelf) const { return follow<Link>(find(index_, shelf.low), shelf.high); }

std::vector<uint8_t> RecordFile::read(const Table& table, uint64_t record) const {
  return follow<uint8_t>(find(table, record), 0);
}

void RecordFile::add(OpenFile file, Digest identity, const Additions& additions, uint64_t most_bytes) {
  // Closing the file releases the lock.
  if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0) return;
  RecordFile current(std::move(file), identity);
  uint64_t growth = current.index_.size() * sizeof(Link);
  for (const auto& [shelf, records] : additions) {
    const Link* table = find(current.index_, shelf.low);
    growth += sizeof(Link) + (table != nullptr ? table->size : 0);
    for (const auto& [number, bytes] : records) growth += sizeof(Link) + bytes.size();
  }
  if (current.end_ + growth > most_bytes) {
    current.index_.clear();
    current.end_ = 0;
  }
  current.append(additions);
}

void RecordFile::append(const Additions& additions) {
  const auto cut_off_the_rest = [&] { return ftruncate(file_.descriptor(), static_cast<off_t>(end_)) == 0; };
  if (!cut_off_the_rest()) return;
  Appender out(file_, std::max<uint64_t>(end_, sizeof(Link)));
  Table shelves;
  for (const auto& [shelf, records] : additions) {
    const Table old = table_of(shelf);
    Table added;
    for (const auto& [number, bytes] : records) {
      // A run at the same time may have added it.
      if (!std::ranges::equal(read(old, number), bytes)) added.push_back(out.add(number, bytes, 0));
    }
    if (!added.empty()) shelves.push_back(out.add(shelf.low, bytes_of<Link>(merged(added, old)), shelf.high));
  }
  if (shelves.empty()) return;
  const Link header = out.add(identity_.low, bytes_of<Link>(merged(shelves, index_)), identity_.high);
  if (!out.flush() || !file_.write_at(0, bytes_of(std::span(&header, 1)))) cut_off_the_rest();
}

}  // namespace vm

#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/cache/cache_folder.hpp"
#include "base/cache/record_file.hpp"
#include "base/memory/memory.hpp"
#include "base/part.hpp"
#include "base/settings/options.hpp"

namespace vm {

// Keeps the results of work that every run repeats, in one file for each build of the VM and each JDK. A result is
// named by all else that it depends on. Whatever cannot be read is worked out again, and added as the run ends.
class StartupCache : public Part<StartupCache> {
 public:
  static constexpr uint64_t most_bytes_of_run = 16 * megabyte;
  static constexpr uint64_t most_bytes_of_file = 96 * megabyte;
  static constexpr uint64_t most_bytes_of_folder = 256 * megabyte;

  // Records that are wanted together, such as those about one class. Any thread may use it.
  class Shelf {
   public:
    explicit Shelf(Digest name) : name_(name), table_(get().file_.table_of(name)) {}

    // Empty if no earlier run has kept it.
    std::vector<uint8_t> find(uint64_t record) const;
    void keep(uint64_t record, std::vector<uint8_t> bytes) const { get().keep(name_, record, std::move(bytes)); }

   private:
    Digest name_;
    RecordFile::Table table_;
  };

  explicit StartupCache(const Options& chosen);

  static bool is_on() { return exists() && get().identity_; }
  // Other threads may be running, or stopped anywhere.
  void save() noexcept;

  // For a process whose forked copies all do the same work. A copy takes what it has added, and the process adopts that
  // for its later copies, while it has no other thread running. None of it is saved.
  RecordFile::Additions take_additions();
  void adopt(Digest shelf, uint64_t record, std::vector<uint8_t> bytes) { adopted_[shelf][record] = std::move(bytes); }

 private:
  void keep(Digest shelf, uint64_t record, std::vector<uint8_t> bytes);

  const Digest identity_;  // Zero if the cache is off.
  const CacheFolder folder_;
  const std::string file_name_;
  const RecordFile file_;
  RecordFile::Additions adopted_;

  std::mutex mutex_;
  RecordFile::Additions additions_;
  uint64_t added_bytes_ = 0;
};

}  // namespace vm

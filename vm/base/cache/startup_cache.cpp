#include "base/cache/startup_cache.hpp"

#include <sys/stat.h>

#include <new>
#include <utility>

#include "base/format.hpp"
#include "base/os/build_id.hpp"

namespace vm {
namespace {

// Less than this is not worth a new index.
constexpr uint64_t fewest_bytes_to_save = 8 * kilobyte;

// The time of the last change of status is one that no installer can set, unlike that of modification.
Digest identity_of(const std::string& jdk) {
  const std::span<const uint8_t> build = build_id();
  struct stat image {};
  if (build.empty() || stat((jdk + "/lib/modules").c_str(), &image) != 0) return {};
  const auto number = [](auto value) { return static_cast<uint64_t>(value); };
  return Digest::of(build)
      .with(bytes_of(jdk))
      .with({image.st_ino, number(image.st_size), number(image.st_ctim.tv_sec), number(image.st_ctim.tv_nsec)});
}

}  // namespace

StartupCache::StartupCache(const Options& chosen)
    : identity_(chosen.uses_cache ? identity_of(chosen.jdk) : Digest()),
      folder_(identity_ ? CacheFolder::of_user() : CacheFolder("")),
      file_name_(format("jdk{}-{:016x}{}", chosen.release, identity_.low, CacheFolder::extension)),
      file_(folder_.open_to_read(file_name_), identity_) {}

std::vector<uint8_t> StartupCache::Shelf::find(uint64_t record) const {
  const StartupCache& cache = get();
  if (const auto shelf = cache.adopted_.find(name_); shelf != cache.adopted_.end()) {
    if (const auto found = shelf->second.find(record); found != shelf->second.end()) return found->second;
  }
  return cache.file_.read(table_, record);
}

RecordFile::Additions StartupCache::take_additions() {
  const std::lock_guard lock(mutex_);
  added_bytes_ = 0;
  return std::exchange(additions_, {});
}

void StartupCache::keep(Digest shelf, uint64_t record, std::vector<uint8_t> bytes) {
  const std::lock_guard lock(mutex_);
  if (added_bytes_ + bytes.size() > most_bytes_of_run) return;
  added_bytes_ += bytes.size();
  additions_[shelf][record] = std::move(bytes);
}

void StartupCache::save() noexcept {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || added_bytes_ < fewest_bytes_to_save) return;
  added_bytes_ = 0;
  try {
    OpenFile file = folder_.open_to_write(file_name_);
    if (!file) return;
    RecordFile::add(std::move(file), identity_, additions_, most_bytes_of_file);
    folder_.trim(most_bytes_of_folder, file_name_);
  } catch (const std::bad_alloc&) {
    return;  // A later run will add the same.
  }
}

}  // namespace vm

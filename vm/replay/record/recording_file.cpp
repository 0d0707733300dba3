#include "replay/record/recording_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "base/format.hpp"
#include "base/outputs/output_checks.hpp"
#include "base/outputs/output_path.hpp"
#include "base/text/printable.hpp"

namespace vm::replay {

RecordingFile::RecordingFile(const std::string& name) : name_(with_process_id(name)), path_(target_of(name_)) {}

void RecordingFile::refuse(const std::string& cause, const char* way_out) const {
  throw std::runtime_error(format("cannot record to {}: {}.\n    {}.", printable(name_), cause, way_out));
}

// A new file has no other reader yet, whatever the mode of the earlier one was.
OpenFile RecordingFile::create() {
  constexpr const char* choose_another = "Name a file in a folder that you may write to";
  if (const int error = obstacle_to_writing(name_)) refuse(std::strerror(error), choose_another);
  struct stat status {};
  const bool exists = stat(name_.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    OpenFile stream(open(name_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream) refuse(std::strerror(errno), choose_another);
    return stream;
  }
  if (exists) {
    const OpenFile earlier(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (flock(earlier.descriptor(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      refuse("another process is recording to it", "Put %p in the name, which gives each process a file of its own");
    }
    earlier_ = format("{}.before-{}", path_, getpid());
    if (std::rename(path_.c_str(), earlier_.c_str()) != 0) refuse(std::strerror(errno), choose_another);
  }
  OpenFile file(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) {
    const int error = errno;
    if (exists) std::rename(earlier_.c_str(), path_.c_str());
    refuse(std::strerror(error), choose_another);
  }
  flock(file.descriptor(), LOCK_EX | LOCK_NB);
  is_undecided_ = true;
  return file;
}

void RecordingFile::keep() {
  if (std::exchange(is_undecided_, false) && !earlier_.empty()) unlink(earlier_.c_str());
}

void RecordingFile::discard() {
  if (!std::exchange(is_undecided_, false)) return;
  earlier_.empty() ? unlink(path_.c_str()) : std::rename(earlier_.c_str(), path_.c_str());
}

}  // namespace vm::replay

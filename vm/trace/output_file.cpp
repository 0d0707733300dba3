#include "trace/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/format.hpp"
#include "base/output_path.hpp"
#include "base/printable.hpp"

namespace vm {
namespace {

bool is_open_on(int descriptor, const struct stat& file) {
  struct stat other {};
  return fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
}

}  // namespace

OutputFile::OutputFile(std::string path, const char* what, int standard_descriptor)
    : what_(what), descriptor_(path.empty() ? standard_descriptor : -1) {
  path = with_process_id(std::move(path));
  name_ = !path.empty() ? printable(path) : descriptor_ == STDOUT_FILENO ? "standard output" : "standard error";
  // Opening /dev/stdout anew would give it a second position, and the two writers would overwrite each other.
  if (struct stat file{}; (path.empty() ? fstat(descriptor_, &file) : stat(path.c_str(), &file)) == 0) {
    for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
      is_same_as_[standard] = is_open_on(standard, file);
      if (is_same_as_[standard] && descriptor_ < 0) descriptor_ = standard;
    }
  }
  // A copy, because the program may close System.out.
  descriptor_ = descriptor_ >= 0 ? fcntl(descriptor_, F_DUPFD_CLOEXEC, 3)
                                 : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail("Name a file in a folder that exists and that you may write to");
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::make_room(size_t size) { buffer_.resize(2 * (used_ + size)); }

void OutputFile::flush() {
  const size_t size = std::exchange(used_, 0);
  if (size == 0 || has_failed_) return;
  if (std::exchange(is_mid_line_, false)) send("\n");
  send({buffer_.data(), size});
}

void OutputFile::send(std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      fail("It is incomplete. Make room, or write it somewhere else");
    }
  }
}

// A network file system may report a full disk only here.
void OutputFile::close() {
  flush();
  if (::close(std::exchange(descriptor_, -1)) != 0 && !has_failed_) fail("It may be incomplete. Write it elsewhere");
}

void OutputFile::note_foreign_output(int descriptor, uint8_t last_byte) {
  if ((descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) && is_same_as_[descriptor]) {
    is_mid_line_ = last_byte != '\n';
  }
}

void OutputFile::fail(const char* way_out) {
  const int error = errno;
  has_failed_ = true;
  throw OutputError(format("cannot write the {} to {}: {}.\n    {}.", what_, name_, std::strerror(error), way_out),
                    error == EPIPE);
}

}  // namespace vm

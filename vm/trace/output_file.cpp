#include "trace/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/format.hpp"
#include "base/outputs/output_checks.hpp"
#include "base/outputs/output_path.hpp"
#include "base/text/printable.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

constexpr const char* name_another_file = "Name a file in a folder that exists and that you may write to";
constexpr const char* make_room_for_file = "It is incomplete. Make room, or write it somewhere else";

OutputFiles& files_of_run() { return Tracing::get().output_files(); }

bool is_open_on(int descriptor, const struct stat& file) {
  struct stat other {};
  return fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
}

// A copy, because the program may close System.out.
int copy_of_standard(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 3); }

// A temporary file on the output's own file system, or in memory if that has no O_TMPFILE.
int nameless_file_beside(const std::string& path) {
  const int file = open(target_of(path).parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  return file >= 0 ? file : memfd_create("codelet-vm output", MFD_CLOEXEC);
}

}  // namespace

OutputFile::OutputFile(std::string path, const char* what, int standard_descriptor)
    : path_(with_process_id(std::move(path))), what_(what), standard_descriptor_(standard_descriptor) {
  int standard = path_.empty() ? standard_descriptor : -1;
  struct stat file {};
  const bool exists = (path_.empty() ? fstat(standard, &file) : stat(path_.c_str(), &file)) == 0;
  // Opening /dev/stdout anew would give it a second position, and the two writers would overwrite each other.
  for (const int each : {STDOUT_FILENO, STDERR_FILENO}) {
    is_same_as_[each] = exists && is_open_on(each, file);
    if (is_same_as_[each] && standard < 0) standard = each;
  }
  if (standard >= 0) {
    use(copy_of_standard(standard));
  } else if (!files_of_run().are_held_ || (exists && !S_ISREG(file.st_mode))) {
    create();
  } else {
    if (const int error = obstacle_to_writing(path_)) fail(error, name_another_file);
    is_held_ = true;
    files_of_run().held_.push_back(this);
  }
}

OutputFile::~OutputFile() {
  if (Tracing::exists()) std::erase(files_of_run().held_, this);
}

void OutputFile::use(int descriptor) {
  if (descriptor < 0) fail(errno, name_another_file);
  writer_ = PatientWriter(descriptor);
}

void OutputFile::create() {
  use(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY | O_CLOEXEC, 0666));
  if (struct stat file{}; fstat(writer_.descriptor(), &file) != 0 || !S_ISREG(file.st_mode)) return;
  flush_size_ = flush_size_of_own_file;
  // ext4 sends a file that was truncated to the disk when it is next closed, and the process waits. So that comes now.
  const int other = open(format("/proc/self/fd/{}", writer_.descriptor()).c_str(), O_RDONLY | O_CLOEXEC);
  if (other >= 0) ::close(other);
}

void OutputFile::stop_holding() {
  is_held_ = false;
  PatientWriter spool;
  spool = std::move(writer_);
  create();
  if (spool.descriptor() < 0) return;
  std::vector<char> block(usual_flush_size);
  for (off_t offset = 0; const ssize_t size = pread(spool.descriptor(), block.data(), block.size(), offset);
       offset += size) {
    if (size < 0) fail(errno, make_room_for_file);
    send({block.data(), static_cast<size_t>(size)});
  }
}

void OutputFile::drop() {
  is_held_ = false;
  has_failed_ = standard_descriptor_ != STDERR_FILENO;
  if (has_failed_) return;
  if (has_nothing_to_lose(path_)) {
    create();
  } else {
    use(copy_of_standard(STDERR_FILENO));
  }
}

void OutputFile::make_room(size_t size) { buffer_.resize(2 * (used_ + size)); }

void OutputFile::flush() {
  const size_t size = std::exchange(used_, 0);
  if (size == 0 || has_failed_) return;
  if (is_held_ && writer_.descriptor() < 0) use(nameless_file_beside(path_));
  if (std::exchange(is_mid_line_, false)) send("\n");
  send({buffer_.data(), size});
}

void OutputFile::send(std::string_view bytes) {
  const int error = has_failed_ ? 0 : writer_.write(bytes);
  if (error == ETIME) return give_up();
  if (error != 0) fail(error, make_room_for_file);
}

// This is no OutputError, since the run goes on to its hooks.
void OutputFile::give_up() {
  has_failed_ = true;
  files_of_run().has_given_one_up_ = true;
  if (pollfd errors{STDERR_FILENO, POLLOUT, 0}; poll(&errors, 1, 0) != 1) return;
  std::fprintf(stderr, "vm: the %s is incomplete: a signal came while nothing read %s.\n", what_, name().c_str());
}

// A network file system may report a full disk only here.
void OutputFile::close() {
  flush();
  const int error = writer_.close();
  if (error != 0 && !has_failed_) fail(error, "It may be incomplete. Write it elsewhere");
}

void OutputFile::note_foreign_output(int descriptor, uint8_t last_byte) {
  if ((descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) && is_same_as_[descriptor]) {
    is_mid_line_ = last_byte != '\n';
  }
}

std::string OutputFile::name() const {
  if (!path_.empty()) return printable(path_);
  return standard_descriptor_ == STDOUT_FILENO ? "standard output" : "standard error";
}

void OutputFile::fail(int error, const char* way_out) {
  has_failed_ = true;
  throw OutputError(format("cannot write the {} to {}: {}.\n    {}.", what_, name(), std::strerror(error), way_out),
                    error == EPIPE);
}

void OutputFiles::create_held_files() {
  while (!held_.empty()) {
    OutputFile* file = held_.front();
    std::erase(held_, file);
    file->stop_holding();
  }
}

void OutputFiles::drop_held_files() {
  for (OutputFile* file : std::exchange(held_, {})) file->drop();
}

}  // namespace vm

#include "base/os/open_descriptors.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "base/format.hpp"

namespace vm {
namespace {

[[noreturn]] void throw_system_refusal(std::string_view what) {
  throw std::runtime_error(format("{}: {}", what, std::strerror(errno)));
}

OpenDescriptor::Kind kind_of_descriptor(int number, mode_t mode) {
  using Kind = OpenDescriptor::Kind;
  const bool is_input = number == STDIN_FILENO || (fcntl(number, F_GETFL) & O_ACCMODE) == O_RDONLY;
  if (S_ISREG(mode)) return is_input ? Kind::input_file : Kind::live;
  if (S_ISCHR(mode) || S_ISDIR(mode)) return Kind::inert;
  // One that is not connected yet has hung up too, but its reading side is still open.
  pollfd state{number, POLLRDHUP, 0};
  const bool is_dead = S_ISSOCK(mode) && poll(&state, 1, 0) == 1 && state.revents == (POLLHUP | POLLRDHUP);
  return is_dead ? Kind::inert : Kind::live;
}

}  // namespace

std::vector<int> numbers_in_folder(const char* path) {
  DIR* folder = opendir(path);
  if (folder == nullptr) throw_system_refusal(format("{} cannot be read", path));
  std::vector<int> numbers;
  while (const dirent* entry = readdir(folder)) {
    if (entry->d_name[0] != '.') numbers.push_back(std::atoi(entry->d_name));
  }
  closedir(folder);
  return numbers;
}

std::vector<OpenDescriptor> open_descriptors() {
  std::vector<OpenDescriptor> all;
  for (const int number : numbers_in_folder("/proc/self/fd")) {
    if (struct stat facts{}; fstat(number, &facts) == 0) {
      all.push_back({number, kind_of_descriptor(number, facts.st_mode), lseek(number, 0, SEEK_CUR)});
    }
  }
  return all;
}

void reopen(const OpenDescriptor& file) {
  const OpenFile own(open(path_of_descriptor(file.number).c_str(), O_RDONLY | O_CLOEXEC));
  const int flags = (fcntl(file.number, F_GETFD) & FD_CLOEXEC) != 0 ? O_CLOEXEC : 0;
  if (!own || lseek(own.descriptor(), file.position, SEEK_SET) < 0 || dup3(own.descriptor(), file.number, flags) < 0) {
    throw_system_refusal("a file that the program reads cannot be opened again");
  }
}

std::string path_of_descriptor(int number) { return format("/proc/self/fd/{}", number); }

OpenFile new_memory_file() {
  OpenFile file(memfd_create("codelet-vm", MFD_CLOEXEC));
  if (!file) throw_system_refusal("a file cannot be made in memory");
  return file;
}

off_t size_of(const OpenFile& file) {
  struct stat facts {};
  return fstat(file.descriptor(), &facts) == 0 ? facts.st_size : 0;
}

std::string contents_of(const OpenFile& file, off_t start) {
  std::string text(std::max<off_t>(size_of(file) - start, 0), '\0');
  return file.read_at(start, {reinterpret_cast<uint8_t*>(text.data()), text.size()}) ? text : "";
}

bool write_fully(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace vm

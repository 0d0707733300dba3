#include "base/os/process_limits.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "base/memory/memory.hpp"

namespace vm {
namespace {

size_t soft_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : unlimited;
}

}  // namespace

size_t address_space_limit() {
  static const size_t limit = soft_limit(RLIMIT_AS);
  return limit;
}

size_t data_limit() {
  static const size_t limit = soft_limit(RLIMIT_DATA);
  return limit;
}

// The heap's spaces take up to twice its size, and threads and the C library need a share too.
size_t heap_within_limits() {
  constexpr size_t other_address_space = 1800 * megabyte;
  constexpr size_t least = 16 * megabyte;
  const size_t address_space = address_space_limit() - std::min(address_space_limit(), other_address_space);
  return std::max(least, std::min(address_space, data_limit()) / 3);
}

void allow_all_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// open() takes the lowest free number. The file is read-only, so that writing fails as it did.
void occupy_closed_standard_descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace vm

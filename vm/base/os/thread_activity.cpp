#include "base/os/thread_activity.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <string>

#include "base/format.hpp"

namespace vm {
namespace {

using ProcText = std::array<char, 512>;

// Empty if it cannot be read.
ProcText read_task_file(pid_t thread, const char* name) {
  ProcText text{};
  std::array<char, 64> path{};
  std::snprintf(path.data(), path.size(), "/proc/self/task/%d/%s", thread, name);
  const int file = open(path.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  if (read(file, text.data(), text.size() - 1) < 0) text[0] = '\0';
  close(file);
  return text;
}

// Fields are numbered as in proc(5). The second is the thread's name in parentheses, and may hold anything.
const char* stat_field(const ProcText& stat, int number) {
  const char* field = std::strrchr(stat.data(), ')');
  for (int i = 2; i < number && field != nullptr; i++) field = std::strchr(field + 1, ' ');
  return field != nullptr ? field + 1 : nullptr;
}

bool is_regular_file(int descriptor) {
  struct stat facts {};
  return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
}

ThreadActivity activity_of_sleeper(pid_t thread) {
  const ProcText text = read_task_file(thread, "syscall");
  if (text[0] == '\0') return ThreadActivity::unobserved;
  char* rest = nullptr;
  const long call = std::strtol(text.data(), &rest, 10);
  if (rest == text.data() || call < 0) return ThreadActivity::working;
  const auto descriptor = static_cast<int>(std::strtoul(rest, &rest, 16));
  const unsigned long operation = std::strtoul(rest, nullptr, 16);
  switch (call) {
    // Conditions, semaphores and joins use FUTEX_WAIT_BITSET.
    case SYS_futex: return operation == FUTEX_WAIT_PRIVATE ? ThreadActivity::locking : ThreadActivity::waiting;
    case SYS_write:
    case SYS_writev:
      if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) return ThreadActivity::printing;
      [[fallthrough]];
    // Some file systems make these sleep as a pipe would.
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_pwrite64: return is_regular_file(descriptor) ? ThreadActivity::working : ThreadActivity::waiting;
    default: return ThreadActivity::waiting;
  }
}

}  // namespace

ThreadActivity activity_of_thread(pid_t thread) {
  const ProcText stat = read_task_file(thread, "stat");
  const char* state = stat_field(stat, 3);
  if (state == nullptr) return tgkill(getpid(), thread, 0) == 0 ? ThreadActivity::unobserved : ThreadActivity::waiting;
  if (*state == 'Z') return ThreadActivity::waiting;
  return *state == 'S' ? activity_of_sleeper(thread) : ThreadActivity::working;
}

bool thread_blocks_signal(pid_t thread, int number) {
  constexpr std::string_view heading = "SigBlk:";
  std::ifstream status(format("/proc/self/task/{}/status", thread));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(heading)) return (std::strtoull(&line[heading.size()], nullptr, 16) >> (number - 1) & 1) != 0;
  }
  return false;
}

std::chrono::nanoseconds processor_time_of_thread(pid_t thread) {
  // How Linux names a thread's clock. pthread_getcpuclockid must not be given a thread that has ended.
  constexpr unsigned scheduled_time_of_thread = 6;
  const auto clock = static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | scheduled_time_of_thread);
  timespec time{};
  if (clock_gettime(clock, &time) != 0) return {};
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::optional<size_t> thread_count_of_process() {
  const ProcText stat = read_task_file(gettid(), "stat");
  const char* count = stat_field(stat, 20);
  return count != nullptr ? std::optional(std::strtoul(count, nullptr, 10)) : std::nullopt;
}

}  // namespace vm

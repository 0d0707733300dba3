#include "service/attach/processes.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "base/format.hpp"

namespace vm {
namespace {

// The last number on that line, or 0.
pid_t id_in_status(pid_t process, std::string_view label) {
  std::ifstream status(format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(label)) return static_cast<pid_t>(std::strtol(&line[line.rfind('\t') + 1], nullptr, 10));
  }
  return 0;
}

}  // namespace

bool is_self_or_descendant(pid_t process) {
  const pid_t self = getpid();
  while (process > 1 && process != self) process = id_in_status(process, "PPid:");
  return process == self;
}

pid_t own_id_of(pid_t process) {
  const pid_t innermost = id_in_status(process, "NSpid:");
  return innermost != 0 ? innermost : process;
}

}  // namespace vm

// The messages and the exit statuses are HotSpot's, because supervisors look for them.
#include "jdk/system/out_of_memory_actions.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/settings/options.hpp"
#include "base/text/word_splitting.hpp"
#include "jdk/class_library.hpp"
#include "jdk/management/flags.hpp"
#include "jdk/system/halt.hpp"
#include "jdk/threads/thread_dump.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

constexpr int out_of_memory_status = 3;

FILE* announcements() { return ClassLibrary::get().launch.vm_output; }

void run_in_shell(const std::string& command) {
  std::fprintf(announcements(), "#   Executing /bin/sh -c \"%s\"...\n", command.c_str());
  std::fflush(announcements());
  const char* const words[] = {"sh", "-c", command.c_str(), nullptr};
  pid_t child = 0;
  if (const int error = posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char* const*>(words), environ)) {
    std::fprintf(stderr, "vm: cannot start /bin/sh for -XX:OnOutOfMemoryError: %s.\n", std::strerror(error));
    return;
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

// The program stands still meanwhile, so that a command which kills it or examines it finds it as it was.
void run_commands(const std::string& commands, const char* message) {
  stop_the_world([&] {
    std::fprintf(announcements(), "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message,
                 commands.c_str());
    for (const std::string& command : split_at(commands, ';')) {
      const size_t start = command.find_first_not_of(" \n");
      if (start != std::string::npos) run_in_shell(expand_process_id(std::string_view(command).substr(start)));
    }
  });
}

void announce_end(const char* verb, const char* message) {
  std::fprintf(announcements(), "%s due to java.lang.OutOfMemoryError: %s\n", verb, message);
  std::fflush(announcements());
}

template <typename Action>
void unless_memory_is_lacking(const char* what, Action action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "vm: there is too little memory left for %s.\n", what);
  }
}

// The crash report would blame the VM, so a thread dump takes its place.
[[noreturn]] void abort_for_core_dump() {
  unless_memory_is_lacking("a thread dump", [] { std::fputs(thread_dump().c_str(), stderr); });
  vm_events().exit_called.post(128 + SIGABRT);
  vm_events().run_ends.post();
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace

std::string expand_process_id(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); i++) {
    const bool is_id = pattern.substr(i, 2) == "%p";
    if (is_id || pattern.substr(i, 2) == "%%") i++;
    text += is_id ? std::to_string(getpid()) : std::string(1, pattern[i]);
  }
  return text;
}

void act_on_out_of_memory(const char* message) noexcept {
  const OutOfMemoryActions& actions = options().on_out_of_memory;
  const bool dumps = dumps_heap_on_out_of_memory();
  if (!dumps && actions.commands.empty() && !actions.crashes && !actions.exits) return;
  if (ClassLibrary::get().has_acted_on_out_of_memory.exchange(true)) return;
  vm_events().before_program_output.post();
  if (dumps) unless_memory_is_lacking("a heap dump", [&] { OutOfMemoryDumper::get().dump(message, announcements()); });
  if (!actions.commands.empty()) {
    unless_memory_is_lacking("-XX:OnOutOfMemoryError", [&] { run_commands(actions.commands, message); });
    std::fflush(announcements());
  }
  if (actions.crashes) {
    announce_end("Aborting", message);
    abort_for_core_dump();
  }
  if (actions.exits) {
    announce_end("Terminating", message);
    halt_vm(out_of_memory_status);
  }
}

}  // namespace vm

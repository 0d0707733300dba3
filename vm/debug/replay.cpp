#include "debug/replay.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/immortal.hpp"
#include "debug/bad_command.hpp"
#include "trace/session.hpp"

namespace vm::debugger {
namespace {

using Json = nlohmann::json;

// Holds the number of a descriptor that survives the exec.
constexpr const char* variable = "CODELET_DEBUGGER_MEMORY";

struct InputLog {
  std::mutex mutex;
  std::vector<InputRecord> records;
  size_t replayed = 0;
};

std::array<int, 3> unmuted_descriptors{-1, -1, -1};

// CBOR, because input is bytes and not text.
std::vector<uint8_t> pack(const Memory& memory) {
  Json input = Json::array();
  const std::lock_guard lock(immortal<InputLog>().mutex);
  for (const InputRecord& record : immortal<InputLog>().records)
    input.push_back({record.call, record.result, record.bytes});
  return Json::to_cbor(Json::array({memory.target_step, memory.has_failed, memory.breakpoints, memory.script,
                                    memory.script_line, memory.history, input}));
}

Memory unpack(const Json& all) {
  for (const Json& record : all.at(6))
    immortal<InputLog>().records.push_back({record.at(0), record.at(1), record.at(2)});
  return {all.at(0), all.at(1), all.at(2), all.at(3), all.at(4), all.at(5)};
}

std::vector<std::string> own_command_line() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

}  // namespace

std::optional<Memory> recall() {
  const char* descriptor = std::getenv(variable);
  if (descriptor == nullptr) return {};
  FILE* file = fdopen(std::atoi(descriptor), "rb");
  unsetenv(variable);  // The program must see the environment of the first run.
  constexpr bool strict = true;
  constexpr bool throws = false;
  const Json all = file == nullptr ? Json() : Json::from_cbor(file, strict, throws);
  if (!all.is_array()) throw std::runtime_error(format("{} is the debugger's own variable.\n    Unset it.", variable));
  std::fclose(file);
  return unpack(all);
}

void mute_program() {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
    unmuted_descriptors[standard] = fcntl(standard, F_DUPFD_CLOEXEC, 3);
    dup2(nowhere, standard);
  }
  close(nowhere);
}

void unmute_program() {
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
    const int saved = std::exchange(unmuted_descriptors[standard], -1);
    if (saved < 0) continue;
    dup2(saved, standard);
    close(saved);
  }
}

bool is_program_muted() { return unmuted_descriptors[STDOUT_FILENO] >= 0; }

void run_again(const Memory& memory) {
  // The library opens its files so that they would outlive an exec, with their locks and their ports.
  close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
  const std::vector<uint8_t> bytes = pack(memory);
  const int descriptor = memfd_create("debugger", 0);
  if (pwrite(descriptor, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size())) {
    std::vector<std::string> words = own_command_line();
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    setenv(variable, std::to_string(descriptor).c_str(), 1);
    std::fflush(nullptr);
    execv("/proc/self/exe", pointers.data());
  }
  const std::string message = format("cannot run the program again: {}. Start a new run with --stop-at={}.",
                                     std::strerror(errno), memory.target_step);
  unsetenv(variable);
  close(descriptor);
  throw BadCommand(message);
}

std::optional<InputRecord> replay_input(const std::string& call) {
  auto& log = immortal<InputLog>();
  const std::lock_guard lock(log.mutex);
  if (log.replayed == log.records.size()) return {};
  if (log.records[log.replayed].call == call) return log.records[log.replayed++];
  unmute_program();
  std::fputs(
      "vm: the program read its input differently this time, so the earlier step cannot be found.\n"
      "    Going back needs a program that does not depend on the clock, or on files that it changes.\n",
      stderr);
  leave_process(1);
}

void record_input(InputRecord record) {
  auto& log = immortal<InputLog>();
  const std::lock_guard lock(log.mutex);
  log.records.push_back(std::move(record));
  log.replayed++;
}

}  // namespace vm::debugger

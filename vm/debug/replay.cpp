#include "debug/replay.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "trace/session.hpp"

namespace vm::debugger {
namespace {

using Json = nlohmann::json;

// Holds the number of a descriptor that survives the exec.
constexpr const char* variable = "CODELET_DEBUGGER_MEMORY";

std::vector<std::string> own_command_line() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

}  // namespace

Replay::Replay() {
  const char* descriptor = std::getenv(variable);
  if (descriptor == nullptr) return;
  FILE* file = fdopen(std::atoi(descriptor), "rb");
  unsetenv(variable);  // The program must see the environment of the first run.
  constexpr bool strict = true;
  constexpr bool throws = false;
  const Json all = file == nullptr ? Json() : Json::from_cbor(file, strict, throws);
  if (!all.is_array()) throw std::runtime_error(format("{} is the debugger's own variable.\n    Unset it.", variable));
  std::fclose(file);
  is_rerun_ = true;
  memory_ = {all.at(0), all.at(1), all.at(2), all.at(3), all.at(4), all.at(5)};
  for (const Json& record : all.at(6)) input_.push_back({record.at(0), record.at(1), record.at(2)});
}

// CBOR, because input is bytes and not text.
std::vector<uint8_t> Replay::pack() {
  Json input = Json::array();
  const std::lock_guard lock(input_mutex_);
  for (const InputRecord& record : input_) input.push_back({record.call, record.result, record.bytes});
  return Json::to_cbor(Json::array({memory_.target_step, memory_.has_failed, memory_.breakpoints, memory_.script,
                                    memory_.script_line, memory_.history, input}));
}

void Replay::mute_program() {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
    unmuted_descriptors_[standard] = fcntl(standard, F_DUPFD_CLOEXEC, 3);
    dup2(nowhere, standard);
  }
  close(nowhere);
}

void Replay::unmute_program() {
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
    const int saved = std::exchange(unmuted_descriptors_[standard], -1);
    if (saved < 0) continue;
    dup2(saved, standard);
    close(saved);
  }
}

bool Replay::is_program_muted() const { return unmuted_descriptors_[STDOUT_FILENO] >= 0; }

void Replay::run_again() {
  // The library opens files without O_CLOEXEC, so their locks and ports would survive the exec.
  close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
  const std::vector<uint8_t> bytes = pack();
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
                                     std::strerror(errno), memory_.target_step);
  unsetenv(variable);
  close(descriptor);
  throw BadCommand(message);
}

std::optional<InputRecord> Replay::replay_input(const std::string& call) {
  const std::lock_guard lock(input_mutex_);
  if (inputs_used_ == input_.size()) return {};
  if (input_[inputs_used_].call == call) return input_[inputs_used_++];
  unmute_program();
  std::fputs(
      "vm: the program read its input differently this time, so the earlier step cannot be found.\n"
      "    Going back needs a program that does not depend on the clock, or on files that it changes.\n",
      stderr);
  leave_process(1);
}

void Replay::record_input(InputRecord record) {
  const std::lock_guard lock(input_mutex_);
  input_.push_back(std::move(record));
  inputs_used_++;
}

}  // namespace vm::debugger

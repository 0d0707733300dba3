#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "../commands.hpp"
#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm::bench {
namespace {

volatile std::sig_atomic_t pending_signal = 0;

// Without SA_RESTART, so that a wait ends. A signal that was ignored, as by nohup, stays so.
void handle_ending_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    sigaction(signal, &action, nullptr);
  }
}

void stop_if_interrupted() {
  if (pending_signal != 0) throw Interrupted{pending_signal};
}

std::string failure_of(int status) {
  if (WIFSIGNALED(status)) return format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0 ? "" : format("ended with status {}", WEXITSTATUS(status));
}

}  // namespace

Workspace::Workspace() {
  const char* variable = std::getenv("TMPDIR");
  const std::string parent = variable != nullptr && *variable != 0 ? variable : "/tmp";
  std::string name = parent + "/vm-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw CommandError(format("cannot make a folder in {}: {}.\n    Set TMPDIR to a folder that can be written.",
                              printable(parent), strerror(errno)));
  }
  path_ = name;
  std::signal(SIGCHLD, SIG_DFL);  // If it is inherited as ignored, no child can be waited for.
  handle_ending_signals([](int signal) { pending_signal = signal; });
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  handle_ending_signals(SIG_DFL);
}

std::string Workspace::new_file_name(const char* ending) { return path_ / format("{:08}.{}", files_++, ending); }

std::string take_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  unlink(path.c_str());
  return std::move(bytes).str();
}

Process::Process(Command command, Workspace& workspace)
    : output_file_(workspace.new_file_name("out")), error_file_(workspace.new_file_name("err")) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_file_.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_file_.c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

Outcome Process::wait() {
  int status = 0;
  do {
    stop_if_interrupted();
  } while (waitpid(id_, &status, 0) < 0 && errno == EINTR);
  id_ = 0;
  stop_if_interrupted();
  return {failure_of(status), take_file(output_file_), take_file(error_file_)};
}

}  // namespace vm::bench

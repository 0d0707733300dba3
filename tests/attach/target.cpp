#include "attach/target.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>
#include <utility>

#include "base/format.hpp"
#include "base/os/open_file.hpp"

namespace vm::test {

Command quick_hotspot() { return hotspot() + Command{"-XX:TieredStopAtLevel=1"}; }

Outcome run_tool(const std::string& name, const Command& arguments) {
  return run(Command{jdk_tool(name), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"} + arguments);
}

// A shell's background job ignores SIGINT, and a crash would leave a core.
Target::Target(const Command& options) {
  Command words = Command{"env", "--default-signal=INT", "--unset=JAVA_TOOL_OPTIONS", "--chdir", folder.path()} +
                  vm_run() + Command{"--jdk", tested_jdk().home} + options + attach_classes() +
                  Command{"Waiting", "one", "two"};
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  const OpenFile its_input(ends[0]);
  const OpenFile its_output(open(folder.write("output", "").c_str(), O_WRONLY | O_CLOEXEC));
  input_ = ends[1];
  id_ = fork();
  if (id_ == 0) {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    dup2(its_input.descriptor(), STDIN_FILENO);
    dup2(its_output.descriptor(), STDOUT_FILENO);
    dup2(its_output.descriptor(), STDERR_FILENO);
    execvp(pointers[0], pointers.data());
    _exit(127);
  }
  REQUIRE(id_ > 0);
  await_output("ready\n");
}

Target::~Target() {
  if (input_ >= 0) finish();
}

std::string Target::counter_file() const { return format("/tmp/hsperfdata_{}/{}", getpwuid(geteuid())->pw_name, id_); }

std::string Target::exchange(const std::string& bytes) const {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  socket_file().copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  const OpenFile link(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(link.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return "no socket";
  send(link.descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  shutdown(link.descriptor(), SHUT_WR);
  std::string reply;
  std::array<char, 4096> part{};
  for (ssize_t size = 0; (size = read(link.descriptor(), part.data(), part.size())) > 0;)
    reply.append(part.data(), size);
  return reply;
}

std::string Target::ask(const std::string& command) const {
  return exchange(format("1{0}jcmd{0}{1}{0}{0}{0}", '\0', command));
}

void Target::await_output(const std::string& text) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(std::stoi(allowed_seconds(60)));
  while (output().find(text) == std::string::npos && std::chrono::steady_clock::now() < deadline) {
    siginfo_t ending{};
    waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT);
    if (ending.si_pid != 0) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  REQUIRE_THAT(output(), Catch::Contains(text));
}

int Target::finish(const std::string& input) {
  send(input_, input.data(), input.size(), MSG_NOSIGNAL);
  close(std::exchange(input_, -1));
  int status = 0;
  waitpid(id_, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace vm::test

#include "debug/engine/zygote.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "base/format.hpp"
#include "base/os/open_descriptors.hpp"

namespace vm::debugger {
namespace {

// Each follower reads at a position of its own.
OpenFile open_again(const OpenFile& recording) {
  struct stat status {};
  if (fstat(recording.descriptor(), &status) != 0 || !S_ISREG(status.st_mode))
    throw std::runtime_error("the recording is not a regular file, so it cannot be read again.");
  OpenFile file(open(path_of_descriptor(recording.descriptor()).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw std::runtime_error(format("the recording cannot be opened again: {}.", std::strerror(errno)));
  return file;
}

[[noreturn]] void fork_followers(Channel channel, const Zygote::Body& body) {
  OpenFile recording;
  channel.receive(&recording);
  for (OpenFile socket; channel.receive(&socket); socket = OpenFile()) {
    const pid_t child = fork();
    if (child < 0) std::perror("a process cannot be started");
    if (child != 0) continue;
    channel = Channel();
    try {
      body(std::move(socket), open_again(recording));
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
    break;
  }
  _exit(0);
}

}  // namespace

// Followers outlive the checkpoints that forked them, and then become this process's children.
Zygote::Zygote(const std::function<void()>& shed, const Body& body) : complaints_(new_memory_file()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_IGN);
  auto [own, other] = Channel::make_pair();
  process_ = fork();
  if (process_ < 0) throw std::runtime_error(format("the debugger cannot start a process: {}.", std::strerror(errno)));
  setpgid(process_, 0);
  if (process_ != 0) {
    channel_ = std::move(own);
    return;
  }
  own = Channel();
  shed();
  const OpenFile nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  dup2(nothing.descriptor(), STDIN_FILENO);
  dup2(nothing.descriptor(), STDOUT_FILENO);
  dup2(complaints_.descriptor(), STDERR_FILENO);
  fork_followers(std::move(other), body);
}

std::string Zygote::take_complaints() {
  std::string text = contents_of(complaints_, complaints_read_);
  complaints_read_ += static_cast<off_t>(text.size());
  return text;
}

// With SIGCHLD ignored, wait() returns when there is no child left.
void Zygote::end_all() const {
  kill(-process_, SIGKILL);
  while (wait(nullptr) >= 0 || errno == EINTR) {
  }
}

}  // namespace vm::debugger

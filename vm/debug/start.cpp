#include "debug/start.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "base/format.hpp"
#include "base/os/machine_share.hpp"
#include "base/os/open_descriptors.hpp"
#include "debug/engine/engine.hpp"
#include "debug/engine/front.hpp"
#include "debug/engine/timeline.hpp"
#include "debug/engine/zygote.hpp"
#include "debug/prompt/prompt.hpp"

namespace vm::debugger {
namespace {

// Global, because it is chosen before there is a VM.
std::unique_ptr<Front>& chosen_front() {
  static auto* front = new std::unique_ptr<Front>();
  return *front;
}

OpenFile duplicate(int descriptor) { return OpenFile(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

void end_with_leader(int channel, Front& front, const Zygote& zygote) {
  std::thread([channel, &front, &zygote] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    for (pollfd state{channel, POLLRDHUP, 0}; poll(&state, 1, -1) <= 0;) {
    }
    front.note_lost_run();
    zygote.end_all();
    _exit(0);
  }).detach();
}

// The signals that end a run are the leader's to act on.
void run_debugger(const Options& chosen, Front& front, Channel leader, const OpenFile& ids,
                  const FollowerStart& start_follower) {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE}) std::signal(number, SIG_IGN);
  const auto shed = [&] {
    leader = Channel();
    front.leave_to_debugger();
  };
  Zygote zygote(shed, [&](OpenFile channel, OpenFile recording) {
    start_follower({std::move(channel), duplicate(ids.descriptor())}, std::move(recording));
  });
  end_with_leader(leader.descriptor(), front, zygote);
  const size_t memory = chosen.trace.checkpoint_memory;
  Timeline timeline(std::move(leader), zygote, memory != 0 ? memory : MachineShare(chosen).memory() / 4);
  Engine engine(chosen, timeline);
  front.serve(engine);
}

}  // namespace

void choose_front(std::unique_ptr<Front> front) { chosen_front() = std::move(front); }

// It forks twice, so that the program does not find the debugger among its children.
Link start_debugger(const Options& chosen, const FollowerStart& start_follower) {
  std::unique_ptr<Front>& front = chosen_front();
  if (!front) front = make_prompt(chosen.trace);
  OpenFile ids = new_memory_file();
  auto [own, other] = Channel::make_pair();
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error(format("the debugger cannot start a process: {}.", std::strerror(errno)));
  if (child == 0) {
    own = Channel();
    try {
      const pid_t debugger = fork();
      if (debugger < 0) std::perror("vm: the debugger cannot start a process");
      if (debugger == 0) run_debugger(chosen, *front, std::move(other), ids, start_follower);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "vm: %s\n", error.what());
    }
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  front->leave_to_debugger();
  return {duplicate(own.descriptor()), std::move(ids), front->takes_interrupts()};
}

}  // namespace vm::debugger

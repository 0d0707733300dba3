#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "base/os/open_file.hpp"
#include "debug/protocol/channel.hpp"

namespace vm::debugger {

// A process without a VM, from which followers are forked to start at the first tick. They and their checkpoints are in
// its process group, where the terminal's signals do not reach. Each ends when its channel closes.
class Zygote {
 public:
  // In a new follower, with its channel and its own descriptor of the recording. It does not return.
  using Body = std::function<void(OpenFile channel, OpenFile recording)>;

  // While this process has one thread. `shed` closes what is not the zygote's. Throws std::runtime_error.
  Zygote(const std::function<void()>& shed, const Body& body);

  Channel take_channel() { return std::move(channel_); }
  // What followers have written to standard error since the last call.
  std::string take_complaints();
  // Returns once they have gone.
  void end_all() const;

 private:
  Channel channel_;
  OpenFile complaints_;
  off_t complaints_read_ = 0;
  pid_t process_ = 0;
};

}  // namespace vm::debugger

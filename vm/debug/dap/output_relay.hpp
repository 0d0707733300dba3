#pragma once

#include <array>
#include <mutex>
#include <string>

#include "base/os/open_file.hpp"
#include "debug/dap/client.hpp"

namespace vm::debugger::dap {

// Makes `output` events of what the program writes to standard output and standard error.
class OutputRelay {
 public:
  explicit OutputRelay(Client& client) : client_(client) {}

  // Puts pipes in place of this process's two descriptors. Throws BadCommand.
  void capture();
  // For a thread of its own.
  void relay_until_closed();
  // Sends what has been written so far, so that it comes before the next message.
  void flush();
  // The same, but it no longer waits for the rest of a character.
  void finish();
  // Why the VM could not start: the end of standard error, or else of standard output, where the JDK says it.
  std::string last_complaint();
  void close();

 private:
  struct Stream {
    const char* category;
    int number;
    OpenFile pipe = OpenFile();
    std::string held = {};  // Read and not sent, such as the first bytes of a character.
    std::string tail = {};
  };

  void relay(bool is_last);

  Client& client_;
  std::mutex mutex_;
  std::array<Stream, 2> streams_{{{"stdout", 1}, {"stderr", 2}}};
};

}  // namespace vm::debugger::dap

#pragma once

#include <optional>
#include <utility>

#include "base/os/open_file.hpp"
#include "debug/protocol/json.hpp"

namespace vm::debugger {

// One end of a socket between two of the debugger's processes.
class Channel {
 public:
  explicit Channel(OpenFile socket = OpenFile()) : socket_(std::move(socket)) {}
  // Throws std::runtime_error, with the cause.
  static std::pair<Channel, Channel> make_pair();

  // `file` is a descriptor to pass, or negative. If the other end has closed, the next receive() says so.
  void send(const Message& message, int file = -1) const;
  // Nothing once the other end has closed.
  std::optional<Message> receive(OpenFile* file = nullptr) const;

  int descriptor() const { return socket_.descriptor(); }

 private:
  bool read_fully(void* bytes, size_t size, OpenFile* file) const;

  OpenFile socket_;
};

}  // namespace vm::debugger

#include "debug/dap/output_relay.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "base/format.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

constexpr size_t longest_complaint = 4096;

// How many bytes at the end begin a character of UTF-8 and do not finish it.
size_t unfinished_bytes(const std::string& text) {
  for (size_t count = 1; count <= 3 && count <= text.size(); count++) {
    const size_t length = std::countl_one(static_cast<uint8_t>(text[text.size() - count]));
    if (length != 1) return length > count && length <= 4 ? count : 0;
  }
  return 0;
}

// Only what is there now, since a child of the program may write for ever.
std::string take_waiting_bytes(const OpenFile& pipe) {
  int waiting = 0;
  if (ioctl(pipe.descriptor(), FIONREAD, &waiting) != 0 || waiting == 0) return {};
  std::string bytes(waiting, '\0');
  bytes.resize(std::max<ssize_t>(read(pipe.descriptor(), bytes.data(), bytes.size()), 0));
  return bytes;
}

}  // namespace

void OutputRelay::capture() {
  for (Stream& stream : streams_) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw BadCommand(format("cannot make a pipe for the program's output: {}.", std::strerror(errno)));
    }
    stream.pipe = OpenFile(ends[0]);
    dup2(OpenFile(ends[1]).descriptor(), stream.number);
  }
}

void OutputRelay::relay_until_closed() {
  std::array<pollfd, 2> pipes{{{streams_[0].pipe.descriptor(), POLLIN, 0}, {streams_[1].pipe.descriptor(), POLLIN, 0}}};
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (poll(pipes.data(), pipes.size(), -1) < 0) continue;
    flush();
    for (pollfd& each : pipes) {
      if ((each.revents & ~POLLIN) != 0) each.fd = -1;
    }
  }
}

void OutputRelay::flush() { relay(false); }

void OutputRelay::finish() { relay(true); }

void OutputRelay::relay(bool is_last) {
  const std::lock_guard lock(mutex_);
  // Standard error is read first and sent last, so that a complaint never overtakes the output before it.
  for (Stream* stream : {&streams_[1], &streams_[0]}) stream->held += take_waiting_bytes(stream->pipe);
  for (Stream& stream : streams_) {
    std::string text = std::move(stream.held);
    stream.held = text.substr(text.size() - (is_last ? 0 : unfinished_bytes(text)));
    text.resize(text.size() - stream.held.size());
    if (text.empty()) continue;
    stream.tail += text;
    if (stream.tail.size() > longest_complaint) stream.tail.erase(0, stream.tail.size() - longest_complaint);
    client_.send_event("output", {{"category", stream.category}, {"output", std::move(text)}});
  }
}

std::string OutputRelay::last_complaint() {
  finish();
  const std::lock_guard lock(mutex_);
  const std::string& tail = streams_[1].tail.empty() ? streams_[0].tail : streams_[1].tail;
  const std::string text = tail.substr(0, tail.find_last_not_of('\n') + 1);
  return text.empty() ? "the VM ended before the program began. Check `vmArgs`." : text;
}

void OutputRelay::close() {
  for (Stream& stream : streams_) stream.pipe = OpenFile();
}

}  // namespace vm::debugger::dap

#include "debug/protocol/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "base/format.hpp"

namespace vm::debugger {
namespace {

// For sendmsg() and recvmsg(), with room for one descriptor.
struct Envelope {
  Envelope(void* bytes, size_t size) : data{bytes, size} {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  void enclose(int file) {
    if (file < 0) {
      header.msg_controllen = 0;
      return;
    }
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof file);
    std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  }

  OpenFile take_file() {
    int file = -1;
    if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) std::memcpy(&file, CMSG_DATA(rights), sizeof file);
    return OpenFile(file);
  }

  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error(format("the debugger cannot open a socket: {}.", std::strerror(errno)));
  return {Channel(OpenFile(ends[0])), Channel(OpenFile(ends[1]))};
}

// A message is its size, and then CBOR, which unlike JSON carries any bytes in a string.
void Channel::send(const Message& message, int file) const {
  std::string bytes(sizeof(uint64_t), '\0');
  Json::to_cbor(Json::array({message.kind, message.body}), bytes);
  const uint64_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  for (size_t sent = 0; sent < bytes.size();) {
    Envelope envelope(bytes.data() + sent, bytes.size() - sent);
    envelope.enclose(sent == 0 ? file : -1);
    const ssize_t count = sendmsg(descriptor(), &envelope.header, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    sent += std::max<ssize_t>(count, 0);
  }
}

bool Channel::read_fully(void* bytes, size_t size, OpenFile* file) const {
  for (size_t done = 0; done < size;) {
    Envelope envelope(static_cast<char*>(bytes) + done, size - done);
    const ssize_t count = recvmsg(descriptor(), &envelope.header, MSG_CMSG_CLOEXEC);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += count;
    if (OpenFile passed = envelope.take_file(); passed && file != nullptr) *file = std::move(passed);
  }
  return true;
}

std::optional<Message> Channel::receive(OpenFile* file) const {
  uint64_t size = 0;
  if (!read_fully(&size, sizeof size, file)) return {};
  std::string bytes(size, '\0');
  if (!read_fully(bytes.data(), size, nullptr)) return {};
  Json both = Json::from_cbor(bytes);
  return Message{both[0], std::move(both[1])};
}

}  // namespace vm::debugger

#include "service/attach/attach_socket.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "base/format.hpp"
#include "base/memory/memory.hpp"

namespace vm {
namespace {

// JDK 25's tools offer version 2, and go on with this one when they find that its operation `getversion` is unknown.
constexpr std::string_view protocol_version{"1\0", 2};
constexpr ptrdiff_t words_of_request = 5;  // With the version.
constexpr size_t longest_request = 256 * kilobyte;

bool is_trigger(const std::string& path) {
  struct stat facts {};
  return lstat(path.c_str(), &facts) == 0 && (facts.st_uid == geteuid() || facts.st_uid == 0);
}

}  // namespace

std::string attach_socket_path(pid_t process, std::string_view folder) {
  return format("{}/.java_pid{}", folder, process);
}

bool has_attach_trigger() {
  const std::string name = format(".attach_pid{}", getpid());
  return is_trigger(name) || is_trigger(format("{}/{}", tools_folder, name));
}

// Linux gives the file the socket's own mode, so it is never open to others. The tools also check its group, which
// a set-group-ID folder would choose.
OpenFile open_attach_socket() {
  const std::string path = attach_socket_path(getpid());
  const std::string draft = path + ".tmp";
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  draft.copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  unlink(draft.c_str());
  OpenFile file(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (file && fchmod(file.descriptor(), S_IRUSR | S_IWUSR) == 0 &&
      bind(file.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
      chmod(draft.c_str(), S_IRUSR | S_IWUSR) == 0 && lchown(draft.c_str(), geteuid(), getegid()) == 0 &&
      listen(file.descriptor(), SOMAXCONN) == 0 && std::rename(draft.c_str(), path.c_str()) == 0) {
    return file;
  }
  const int error = errno;
  unlink(draft.c_str());
  throw std::runtime_error(format("{} cannot be made: {}", path, std::strerror(error)));
}

void remove_stale_socket(const std::string& path) {
  struct stat facts {};
  if (lstat(path.c_str(), &facts) == 0 && S_ISSOCK(facts.st_mode) && facts.st_uid == geteuid()) unlink(path.c_str());
}

// A blocked accept() would reserve a descriptor's number, and so change those that the program gets.
std::optional<ToolConnection> ToolConnection::accept_from(const OpenFile& socket) {
  pollfd wanted{socket.descriptor(), POLLIN, 0};
  if (poll(&wanted, 1, -1) <= 0) return {};
  OpenFile file(accept4(socket.descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!file) {
    // A lack of descriptors may last, and the tool is still waiting.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return {};
  }
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(file.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return {};
  if (peer.uid != 0 && (peer.uid != geteuid() || peer.gid != getegid())) return {};
  // A silent tool must not keep the others out. One in this process may stand at a breakpoint.
  const timeval patience{.tv_sec = peer.pid == getpid() ? 0 : 10, .tv_usec = 0};
  setsockopt(file.descriptor(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  return ToolConnection(std::move(file), peer.pid);
}

std::optional<std::string> ToolConnection::read_request() const {
  std::string request;
  for (std::array<char, 4096> part{}; std::ranges::count(request, '\0') < words_of_request;) {
    const ssize_t size = recv(file_.descriptor(), part.data(), part.size(), 0);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return {};
    request.append(part.data(), size);
    if (!protocol_version.starts_with(std::string_view(request).substr(0, protocol_version.size()))) {
      send({Reply::wrong_version, "This VM speaks version 1 of the attach protocol.\n"});
      return {};
    }
    if (request.size() > longest_request) {
      send({Reply::failure, format("The request is longer than {} bytes.\n", longest_request)});
      return {};
    }
  }
  return request.substr(protocol_version.size());
}

void ToolConnection::send(const Reply& reply) const {
  const std::string status = format("{}\n", reply.status);
  for (std::string_view rest : {std::string_view(status), std::string_view(reply.text)}) {
    while (!rest.empty()) {
      const ssize_t sent = ::send(file_.descriptor(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }
  // A child that is being started may hold a copy of the descriptor.
  shutdown(file_.descriptor(), SHUT_RDWR);
}

}  // namespace vm

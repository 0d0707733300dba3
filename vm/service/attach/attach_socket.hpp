#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/os/open_file.hpp"

// The files and the wire format of HotSpot's attach mechanism. A tool makes the file .attach_pidPID and sends SIGQUIT,
// and the VM answers with the socket /tmp/.java_pidPID. Each connection carries one request.
namespace vm {

// The tools look here, whatever java.io.tmpdir says.
inline constexpr std::string_view tools_folder = "/tmp";

std::string attach_socket_path(pid_t process, std::string_view folder = tools_folder);
// Whether this process's user, or root, has asked for the socket.
bool has_attach_trigger();
// It has its name only once it listens, and only this user can connect. Throws std::runtime_error with the cause.
OpenFile open_attach_socket();
void remove_stale_socket(const std::string& path);

struct Reply {
  static constexpr int failure = -1;
  static constexpr int wrong_version = 101;

  int status = 0;
  std::string text;
};

class ToolConnection {
 public:
  // Waits for a tool. Nothing if the wait was cut short, or the tool is neither root's nor of this user and group.
  static std::optional<ToolConnection> accept_from(const OpenFile& socket);

  pid_t peer() const { return peer_; }
  // The operation's name and three arguments, with zeros between them. Nothing if the tool has sent no such request,
  // and then it has been told why.
  std::optional<std::string> read_request() const;
  void send(const Reply& reply) const;

 private:
  ToolConnection(OpenFile file, pid_t peer) : file_(std::move(file)), peer_(peer) {}

  OpenFile file_;
  pid_t peer_;
};

}  // namespace vm

#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "base/os/open_file.hpp"
#include "service/attach/attach_socket.hpp"
#include "service/attach/owned_path.hpp"

namespace vm {

// The attach socket, and the thread that serves it. That joins the VM only for its first request, so a tool that is
// turned away leaves no mark on the run.
class AttachListener {
 public:
  // By any thread. Makes the socket if it is missing, as after /tmp was cleaned. Prints why if it cannot.
  void open();
  // For good.
  void close();
  // The same for a signal's handler.
  void remove_socket() { path_.remove(); }

  // Performs the request that the thread has read, or in a replay the recorded one.
  void answer_request();

 private:
  const OpenFile& current_socket();
  void start_thread();
  [[noreturn]] void serve();
  Reply reply_to(const ToolConnection& connection, std::string request);

  std::mutex mutex_;
  std::atomic<bool> is_closed_ = false;
  OpenFile socket_;
  OpenFile next_socket_;  // The thread takes it when the end of the other has woken it.
  OwnedPath path_;
  // These are the thread's own.
  std::string request_;
  Reply reply_;
};

}  // namespace vm

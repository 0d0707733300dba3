#pragma once

#include <mutex>
#include <string>

#include "base/os/open_file.hpp"
#include "debug/dap/request.hpp"

namespace vm::debugger::dap {

// Sends messages to the editor, from any thread. Bytes that are not UTF-8 go as U+FFFD. If the editor has gone, they
// are dropped, and the end of its requests ends the adapter.
class Client {
 public:
  explicit Client(OpenFile output) : output_(std::move(output)) {}

  void respond(const Request& request, Json body = Json::object());
  void refuse(const Request& request, const std::string& cause);
  // With the code by which the editor knows that it may ask again after the next stop.
  void refuse_while_running(const Request& request);
  void send_event(const char* name, Json body = Json::object());
  // A line of the debugger's own. `place` may have a source and a line, to which the editor makes a link.
  void say(const std::string& line, Json place = Json::object());
  void close() { output_ = OpenFile(); }

 private:
  void send(Json message);

  OpenFile output_;
  std::mutex mutex_;
  int64_t last_seq_ = 0;
};

}  // namespace vm::debugger::dap

#include "debug/dap/client.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "base/format.hpp"

namespace vm::debugger::dap {
namespace {

Json response_to(const Request& request, bool success, Json body) {
  return {{"type", "response"},
          {"request_seq", request.seq},
          {"command", request.command},
          {"success", success},
          {"body", std::move(body)}};
}

}  // namespace

void Client::respond(const Request& request, Json body) { send(response_to(request, true, std::move(body))); }

void Client::refuse(const Request& request, const std::string& cause) {
  Json response = response_to(request, false, Json::object());
  response["message"] = cause;
  send(std::move(response));
}

void Client::refuse_while_running(const Request& request) {
  const Json error = {{"id", 1}, {"format", "the program is running. Pause it first."}};
  Json response = response_to(request, false, {{"error", error}});
  response["message"] = "notStopped";
  send(std::move(response));
}

void Client::send_event(const char* name, Json body) {
  send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
}

void Client::say(const std::string& line, Json place) {
  place["category"] = "console";
  place["output"] = line + '\n';
  send_event("output", std::move(place));
}

void Client::send(Json message) {
  const std::lock_guard lock(mutex_);
  message["seq"] = ++last_seq_;
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string whole = format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t count = write(output_.descriptor(), rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(count);
      continue;
    }
    if (errno != EINTR && errno != EAGAIN) return;
    pollfd writable{output_.descriptor(), POLLOUT, 0};
    poll(&writable, 1, -1);
  }
}

}  // namespace vm::debugger::dap

#include "debug/dap/server.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>

#include "debug/dap/adapter.hpp"
#include "debug/engine/front.hpp"

namespace vm::debugger::dap {
namespace {

// The standard descriptors become the program's, and no process that it starts may inherit the protocol's.
OpenFile private_copy(int descriptor) {
  OpenFile copy(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (copy) return copy;
  throw std::runtime_error(format("`vm dap` needs standard input and output: {}.", std::strerror(errno)));
}

// It starts no thread before serve(), since a fork would lose it.
class EditorFront final : public Front {
 public:
  // False if the editor has left instead.
  bool await_launch() {
    while (std::optional<Request> request = next_request()) {
      try {
        if (request->is("initialize") && !conventions_) {
          conventions_ = Conventions::of(request->arguments());
          client_.respond(*request, capabilities());
        } else if (request->is("launch")) {
          if (!conventions_) throw BadCommand("`initialize` must come before `launch`.");
          settings_ = LaunchSettings::of(request->arguments());
          settings_.enter();
          launch_ = std::move(*request);
          return true;
        } else {
          refuse(*request, "`launch` must come first.");
        }
      } catch (const BadCommand& error) {
        client_.refuse(*request, error.what());
      }
    }
    return false;
  }

  int launch(const DebugCommand& debug) {
    std::string cause;
    try {
      output_.capture();
      const int status = debug(settings_.words);
      if (is_left_to_debugger_) return status;
      std::fflush(stdout);
      cause = output_.last_complaint();
    } catch (const std::runtime_error& error) {
      if (is_left_to_debugger_) throw;
      cause = error.what();
    }
    client_.refuse(launch_, cause);
    // An editor takes an adapter that ends before `disconnect` for one that has crashed.
    while (const std::optional<Request> request = next_request()) refuse(*request, "the run is over.");
    return 0;
  }

  bool takes_interrupts() const override { return false; }

  void leave_to_debugger() override {
    is_left_to_debugger_ = true;
    reader_.close();
    client_.close();
    output_.close();
  }

  void serve(Engine& engine) override {
    std::signal(SIGPIPE, SIG_IGN);
    Adapter(engine, client_, output_, *conventions_, settings_).serve(launch_, reader_);
  }

  void note_lost_run() override {
    output_.finish();
    client_.say("The program's process was killed or has crashed.");
    client_.send_event("terminated");
  }

 private:
  std::optional<Request> next_request() {
    std::optional<Request> request = reader_.next();
    if (!request || !request->is("disconnect")) return request;
    client_.respond(*request);
    return {};
  }

  void refuse(const Request& request, const char* otherwise) {
    const std::string refusal = Adapter::refusal_of(request);
    client_.refuse(request, refusal.empty() ? otherwise : refusal);
  }

  RequestReader reader_{private_copy(STDIN_FILENO)};
  Client client_{private_copy(STDOUT_FILENO)};
  OutputRelay output_{client_};
  std::optional<Conventions> conventions_;
  LaunchSettings settings_;
  Request launch_;
  bool is_left_to_debugger_ = false;
};

}  // namespace

int serve_editor(const DebugCommand& debug) {
  auto owned = std::make_unique<EditorFront>();
  EditorFront& front = *owned;
  if (!front.await_launch()) return 0;
  choose_front(std::move(owned));
  return front.launch(debug);
}

}  // namespace vm::debugger::dap

#pragma once

#include <functional>

#include "debug/dap/breakpoint_requests.hpp"
#include "debug/dap/inbox.hpp"
#include "debug/dap/launch_settings.hpp"
#include "debug/dap/output_relay.hpp"
#include "debug/dap/stacks.hpp"

namespace vm::debugger::dap {

// Answers requests with the engine, from `launch` until the editor leaves.
class Adapter {
 public:
  Adapter(Engine& engine, Client& client, OutputRelay& output, const Conventions& conventions,
          const LaunchSettings& settings);

  [[noreturn]] void serve(const Request& launch, RequestReader& reader);

  // Empty unless an adapter would refuse it in any state.
  static std::string refusal_of(const Request& request);

 private:
  enum class State : uint8_t { configuring, stopped, running, over };
  enum class Needs : uint8_t { nothing, program, stop };
  struct Handler;
  using Given = const Arguments&;

  static const Handler* handler_of(const std::string& command);
  void start(const Request& launch);
  void answer(const Request& request);
  // The protocol wants the response to a request before the events that it causes. Returns an empty body.
  Json afterwards(std::function<void()> work);

  Json finish_configuring();
  Json begin_move(Given given, Move::Stride stride, bool is_backward);
  Json pause();
  Json offer_data(Given given);
  Json evaluate(Given given);
  Json go_to(const std::string& time);

  void resume();
  void travel(Inbox::YieldsTo yields_to, const char* reason, const std::function<void()>& way);
  void report_stop(const char* reason);
  void announce_stop(Json event);
  void report_end();
  void terminate();

  Engine& engine_;
  Client& client_;
  OutputRelay& output_;
  const Conventions& conventions_;
  const LaunchSettings& settings_;
  Inbox inbox_{engine_};
  SourceTable sources_{engine_.sources, conventions_};
  Disassembly disassembly_{engine_, sources_};
  Stacks stacks_{engine_, sources_, disassembly_};
  Variables variables_{engine_};
  BreakpointTable breakpoints_{engine_, client_, conventions_};
  BreakpointRequests setter_{engine_, breakpoints_};

  State state_ = State::configuring;
  bool is_at_entry_ = false;  // The editor has not seen this stop, so a breakpoint here counts.
  std::function<void()> after_response_;
};

}  // namespace vm::debugger::dap

#include "debug/dap/adapter.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/text/printable.hpp"
#include "debug/dap/debug_console.hpp"
#include "debug/dap/stop_events.hpp"

namespace vm::debugger::dap {
namespace {

Json plain_result(const std::string& text) { return {{"result", text}, {"variablesReference", 0}}; }

}  // namespace

struct Adapter::Handler {
  std::string_view command;
  Needs needs;
  Json (*answer)(Adapter&, Given);
};

const Adapter::Handler* Adapter::handler_of(const std::string& command) {
  using enum Needs;
  using Stride = Move::Stride;
  using A = Adapter&;
  // clang-format off
  static constexpr Handler table[] = {
      {"configurationDone",         nothing, [](A a, Given)   { return a.finish_configuring(); }},
      {"setBreakpoints",            program, [](A a, Given g) { return a.setter_.set_lines(g, a.sources_, a.conventions_); }},
      {"setFunctionBreakpoints",    program, [](A a, Given g) { return a.setter_.set_functions(g); }},
      {"setInstructionBreakpoints", program, [](A a, Given g) { return a.setter_.set_instructions(g, a.disassembly_); }},
      {"setExceptionBreakpoints",   program, [](A a, Given g) { return a.setter_.set_exceptions(g); }},
      {"setDataBreakpoints",        program, [](A a, Given g) { return a.setter_.set_data(g); }},
      {"dataBreakpointInfo",        stop,    [](A a, Given g) { return a.offer_data(g); }},
      {"continue",                  stop,    [](A a, Given g) { return a.begin_move(g, Stride::run, false); }},
      {"reverseContinue",           stop,    [](A a, Given g) { return a.begin_move(g, Stride::run, true); }},
      {"next",                      stop,    [](A a, Given g) { return a.begin_move(g, Stride::over, false); }},
      {"stepBack",                  stop,    [](A a, Given g) { return a.begin_move(g, Stride::over, true); }},
      {"stepIn",                    stop,    [](A a, Given g) { return a.begin_move(g, Stride::into, false); }},
      {"stepOut",                   stop,    [](A a, Given g) { return a.begin_move(g, Stride::out, false); }},
      {"pause",                     program, [](A a, Given)   { return a.pause(); }},
      {"threads",                   nothing, [](A a, Given)   { return a.state_ == State::over ? Json{{"threads", Json::array()}} : a.stacks_.threads(); }},
      {"stackTrace",                stop,    [](A a, Given g) { return a.stacks_.trace(g); }},
      {"scopes",                    stop,    [](A a, Given g) { return a.variables_.scopes(a.stacks_.frame(g.integer("frameId"))); }},
      {"variables",                 stop,    [](A a, Given g) { return a.variables_.children(g); }},
      {"evaluate",                  stop,    [](A a, Given g) { return a.evaluate(g); }},
      {"completions",               stop,    [](A a, Given g) { return complete(g, a.conventions_, a.engine_, a.stacks_.chosen_frame(g)); }},
      {"exceptionInfo",             stop,    [](A a, Given g) { return exception_info(a.engine_.stop(), g.natural("threadId")); }},
      {"source",                    nothing, [](A a, Given g) { return a.sources_.content(g); }},
      {"disassemble",               program, [](A a, Given g) { return a.disassembly_.rows(g); }},
      {"terminate",                 nothing, [](A a, Given)   { return a.afterwards([&a] { a.terminate(); }); }},
      {"disconnect",                nothing, [](A a, Given)   { return a.afterwards([&a] { a.engine_.quit(0); }); }},
  };
  // clang-format on
  const Handler* found = std::ranges::find(table, command, &Handler::command);
  return found == std::end(table) ? nullptr : found;
}

std::string Adapter::refusal_of(const Request& request) {
  if (!request.fault.empty()) return request.fault;
  if (request.command == "attach") {
    return "there is no attaching, since a run is recorded from its start. Use `launch`, with `program` or `replay`.";
  }
  if (request.command == "initialize" || request.command == "launch") {
    return format("`{}` comes only once. Start another `vm dap` for another run.", request.command);
  }
  if (handler_of(request.command) != nullptr) return {};
  return format("`{}` is not a request that `vm dap` takes.", printable(request.command));
}

Adapter::Adapter(Engine& engine, Client& client, OutputRelay& output, const Conventions& conventions,
                 const LaunchSettings& settings)
    : engine_(engine), client_(client), output_(output), conventions_(conventions), settings_(settings) {}

void Adapter::serve(const Request& launch, RequestReader& reader) {
  std::thread([&] { inbox_.fill_from(reader); }).detach();
  std::thread([&] { output_.relay_until_closed(); }).detach();
  start(launch);
  for (;;) {
    if (state_ == State::running && inbox_.is_empty()) {
      resume();
    } else if (const std::optional<Request> request = inbox_.take()) {
      answer(*request);
    } else {
      engine_.quit(0);
    }
  }
}

void Adapter::start(const Request& launch) {
  engine_.sees_library = settings_.sees_library;
  // Each root goes before those added earlier.
  for (auto path = settings_.source_paths.rbegin(); path != settings_.source_paths.rend(); ++path) {
    try {
      engine_.sources.add_root(*path);
    } catch (const BadCommand& error) {
      client_.say(format("`sourcePaths`: {}", error.what()));
    }
  }
  try {
    const Inbox::Busy busy(inbox_, Inbox::YieldsTo::leaving);
    if (const Stop& stop = engine_.start(); !stop.complaint.empty()) throw BadCommand(stop.complaint);
    if (has_ended(engine_) && engine_.stop().end.cause == "not-started") throw BadCommand(output_.last_complaint());
  } catch (const BadCommand& error) {
    state_ = State::over;
    return client_.refuse(launch, error.what());
  }
  client_.respond(launch);
  client_.send_event("initialized");
}

void Adapter::answer(const Request& request) {
  if (const std::string refusal = refusal_of(request); !refusal.empty()) return client_.refuse(request, refusal);
  const Handler& handler = *handler_of(request.command);
  if (state_ == State::over && handler.needs != Needs::nothing) return client_.refuse(request, "the run is over.");
  if (state_ == State::running && handler.needs == Needs::stop) return client_.refuse_while_running(request);
  try {
    client_.respond(request, handler.answer(*this, request.arguments()));
  } catch (const BadCommand& error) {
    return client_.refuse(request, error.what());
  }
  if (after_response_) std::exchange(after_response_, {})();
}

Json Adapter::afterwards(std::function<void()> work) {
  after_response_ = std::move(work);
  return Json::object();
}

Json Adapter::finish_configuring() {
  if (state_ != State::configuring) return Json::object();
  if (has_ended(engine_)) return afterwards([this] { report_end(); });
  const bool has_failed =
      engine_.stop().cause == Stop::Cause::uncaught && engine_.stops_at_uncaught && !settings_.never_stops;
  if (settings_.stops_on_entry || has_failed) return afterwards([this] { report_stop("entry"); });
  state_ = State::running;
  is_at_entry_ = true;
  return Json::object();
}

Json Adapter::begin_move(Given given, Move::Stride stride, bool is_backward) {
  const std::string granularity = given.text("granularity", "line");
  if (granularity != "statement" && granularity != "line" && granularity != "instruction") {
    throw BadCommand(R"(`granularity` must be "statement", "line" or "instruction".)");
  }
  Move move{.stride = stride,
            .is_backward = is_backward,
            .is_by_line = granularity != "instruction",
            .frame = {given.natural("threadId"), 0}};
  if (has_ended(engine_)) {
    if (!is_backward) return afterwards([this] { report_end(); });
    if (stride != Move::Stride::run) move = {.stride = Move::Stride::steps, .is_backward = true};
  } else if (stride != Move::Stride::run) {
    engine_.ask(AskBacktrace{move.frame.thread});  // It refuses a thread that is not there.
    // The protocol has no step back into a call, so a step by instruction serves for that.
    if (is_backward && !move.is_by_line) move.stride = Move::Stride::into;
  }
  if (stride == Move::Stride::run && !is_backward) {
    state_ = State::running;
    return {{"allThreadsContinued", true}};
  }
  return afterwards([this, move] { travel(Inbox::YieldsTo::pause, "step", [&] { engine_.move(move); }); });
}

Json Adapter::pause() {
  if (state_ == State::stopped) return Json::object();
  return afterwards([this] { announce_stop({{"reason", "pause"}}); });
}

Json Adapter::offer_data(Given given) {
  const std::string name = given.text("name");
  const int64_t parent = given.integer("variablesReference", 0);
  return setter_.offer_data(
      parent != 0 ? variables_.child(parent, name) : Variables::Named{stacks_.chosen_frame(given), name}, name);
}

Json Adapter::evaluate(Given given) {
  const std::string text = given.text("expression");
  const FrameId frame = stacks_.chosen_frame(given);
  if (given.text("context", "") != "repl") return variables_.evaluate(frame, text);
  const ConsoleLine line = ConsoleLine::parse(text);
  switch (line.command) {
    case ConsoleLine::Command::print: break;
    case ConsoleLine::Command::help: return plain_result(console_help);
    case ConsoleLine::Command::go_to: return go_to(line.argument);
    case ConsoleLine::Command::origin: {
      const Inbox::Busy busy(inbox_, Inbox::YieldsTo::pause);
      return plain_result(show_origin(engine_.origin(frame, line.argument), client_, sources_));
    }
  }
  return variables_.evaluate(frame, line.argument);
}

Json Adapter::go_to(const std::string& time) {
  const bool is_tick = time.starts_with("tick ");
  const uint64_t number = whole_number(is_tick ? time.substr(time.rfind(' ') + 1) : time).value_or(0);
  if (number == 0)
    throw BadCommand("`goto` takes the number of a step, from 1 up, or `tick N`, as `origin` shows them.");
  afterwards([this, is_tick, number] {
    client_.send_event("continued", {{"threadId", stacks_.stopped_thread()}, {"allThreadsContinued", true}});
    travel(Inbox::YieldsTo::pause, "goto", [&] { is_tick ? engine_.go_to_tick(number) : engine_.go_to_step(number); });
  });
  return plain_result(format("Going to {} {}.", is_tick ? "tick" : "step", number));
}

// Only this move can be taken up where it was interrupted, so only it yields to any request.
void Adapter::resume() {
  if (settings_.never_stops) {
    engine_.stops_at_uncaught = false;
    engine_.breakpoints.clear();
  }
  travel(Inbox::YieldsTo::any_request, "step",
         [&] { engine_.move({.includes_start = std::exchange(is_at_entry_, false)}); });
}

// After an interrupt the editor still sees a running program, and the waiting request decides what comes next.
void Adapter::travel(Inbox::YieldsTo yields_to, const char* reason, const std::function<void()>& way) {
  // A mistyped step must not cost the user the run.
  const bool stays_at_end = settings_.stops_at_end || has_ended(engine_) || reason == std::string_view("goto");
  state_ = State::running;
  stacks_.forget();
  variables_.forget();
  try {
    const Inbox::Busy busy(inbox_, yields_to);
    way();
  } catch (const BadCommand& error) {
    client_.say(error.what());
    return announce_stop({{"reason", "step"}});
  }
  if (has_ended(engine_) && !stays_at_end) return report_end();
  if (engine_.stop().cause != Stop::Cause::interrupted) report_stop(reason);
}

void Adapter::report_stop(const char* reason) {
  const Stop& stop = engine_.stop();
  output_.flush();
  if (const std::string remark = remark_on(stop, engine_.breakpoints); !remark.empty()) client_.say(remark);
  Json event = stopped_event(stop, breakpoints_, reason);
  breakpoints_.note_stop(stop);
  announce_stop(std::move(event));
}

void Adapter::announce_stop(Json event) {
  state_ = State::stopped;
  output_.flush();
  event["threadId"] = stacks_.stopped_thread();
  event["allThreadsStopped"] = true;
  client_.send_event("stopped", std::move(event));
}

void Adapter::report_end() {
  output_.finish();
  client_.send_event("exited", {{"exitCode", engine_.stop().end.status}});
  terminate();
}

void Adapter::terminate() {
  output_.finish();
  if (std::exchange(state_, State::over) != State::over) client_.send_event("terminated");
}

}  // namespace vm::debugger::dap

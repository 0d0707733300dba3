#include "debug/dap/stop_events.hpp"

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/wording.hpp"

namespace vm::debugger::dap {
namespace {

std::string write_in_words(const WriteReport& write, const std::string& watched) {
  const std::string where = prompt::whereabouts_text(write.writer);
  switch (write.kind) {
    case WriteReport::Kind::written: break;
    case WriteReport::Kind::allocated: return format("{} has no earlier write: it is allocated at {}.", watched, where);
    case WriteReport::Kind::frame_begins:
      return format("{} has no earlier write: its frame begins at {}.", watched, where);
    case WriteReport::Kind::frame_ends: return "The frame of a watched local has ended, so its breakpoint is removed.";
  }
  return format("{} is written at {}: {} -> {}", watched, where, write.old_value, write.new_value);
}

}  // namespace

Json stopped_event(const Stop& stop, const BreakpointTable& breakpoints, const char* reason) {
  Json body = {{"reason", reason}};
  switch (stop.cause) {
    case Stop::Cause::arrived:
    case Stop::Cause::interrupted: break;
    case Stop::Cause::uncaught: body["reason"] = "exception"; break;
    case Stop::Cause::beginning: body = {{"reason", "entry"}, {"description", "Paused at the first step"}}; break;
    case Stop::Cause::end:
      body = {{"reason", "end"}, {"description", format("Ended with status {}", stop.end.status)}};
      break;
    case Stop::Cause::breakpoint:
      // The watch of a local is gone once its frame is.
      body["reason"] = stop.write ? "data breakpoint" : breakpoints.reason_for(stop.breakpoints.at(0));
      body["hitBreakpointIds"] = stop.breakpoints;
      break;
  }
  if (!stop.exception.empty()) body["text"] = stop.exception;
  return body;
}

std::string remark_on(const Stop& stop, const Breakpoints& breakpoints) {
  if (!stop.complaint.empty()) return "The breakpoint's condition failed: " + stop.complaint;
  if (stop.cause == Stop::Cause::end) {
    return format("The run has ended with status {}. You can still go back.", stop.end.status);
  }
  if (!stop.write) return {};
  const auto watch = breakpoints.all().find(stop.breakpoints.at(0));
  return write_in_words(*stop.write, watch == breakpoints.all().end() ? "The value" : watch->second.text);
}

Json exception_info(const Stop& stop, uint32_t thread) {
  if (stop.exception.empty() || thread != stop.where.position.thread) {
    throw BadCommand(format("no exception is being thrown in thread {}.", thread));
  }
  // Its text is a.b.Failure#3, and then its message in quotes if it has one.
  const std::string type = stop.exception.substr(0, stop.exception.find('#'));
  Json details = {{"typeName", type.substr(type.rfind('.') + 1)}, {"fullTypeName", type}};
  if (const size_t quote = stop.exception.find('"'); quote != std::string::npos) {
    details["message"] = stop.exception.substr(quote + 1, stop.exception.rfind('"') - quote - 1);
  }
  // The message of the VM's own is made only when the program asks for it.
  const char* hint = type == "java.lang.NullPointerException" ? "`origin` in the debug console explains the null." : "";
  return {{"exceptionId", type},
          {"description", details.value("message", hint)},
          {"breakMode", stop.cause == Stop::Cause::uncaught ? "unhandled" : "always"},
          {"details", details}};
}

}  // namespace vm::debugger::dap

#include "debug/dap/stacks.hpp"

#include <algorithm>

namespace vm::debugger::dap {
namespace {

std::string thread_label(const ThreadView& thread, const std::vector<ThreadView>& all) {
  if (thread.awaited.empty()) return thread.name;
  const auto holder = std::ranges::find(all, thread.holder_of_awaited, &ThreadView::number);
  return format("{} ({} on {}{})", thread.name, thread.state, thread.awaited,
                holder == all.end() ? "" : ", held by " + holder->name);
}

}  // namespace

uint32_t Stacks::stopped_thread() const { return has_ended(engine_) ? 1 : engine_.stop().where.position.thread; }

FrameId Stacks::chosen_frame(const Arguments& arguments) {
  return arguments.has("frameId") ? frame(arguments.integer("frameId")) : FrameId{stopped_thread(), 0};
}

Json Stacks::threads() {
  Json shown = Json::array();
  if (has_ended(engine_)) {
    shown.push_back({{"id", stopped_thread()}, {"name", "main (ended)"}});
    return {{"threads", shown}};
  }
  const std::vector<ThreadView> all = engine_.ask(AskThreads{});
  for (const ThreadView& thread : all) {
    if (thread.is_service && thread.number != stopped_thread()) continue;
    shown.push_back({{"id", thread.number}, {"name", thread_label(thread, all)}});
  }
  return {{"threads", shown}};
}

Json Stacks::trace(const Arguments& arguments) {
  const uint32_t thread = arguments.natural("threadId");
  const uint32_t first = arguments.natural("startFrame", 0);
  const uint32_t levels = arguments.natural("levels", 0);
  Json shown = Json::array();
  const auto add = [&](const std::string& name) -> Json& {
    const int64_t id = frames_.add({thread, first + static_cast<uint32_t>(shown.size())});
    return shown.emplace_back(Json{{"id", id}, {"name", name}, {"line", 0}, {"column", 0}});
  };
  if (has_ended(engine_)) {
    if (first == 0) add("The run has ended")["presentationHint"] = "label";
    return {{"stackFrames", shown}, {"totalFrames", 1}};
  }

  const Backtrace backtrace = engine_.ask(AskBacktrace{thread, first, levels == 0 ? INT32_MAX : levels});
  for (const FrameView& each : backtrace.frames) {
    const Json place = sources_.place_of(each.source, each.is_from_jdk);
    // With no file to open, the name has to tell the line.
    Json& row = add(place.empty() ? each.text : each.name);
    row.update(place);
    if (!each.instruction.empty()) row["instructionPointerReference"] = disassembly_.address_of(each);
    if (!each.is_in_scope) row["presentationHint"] = "subtle";
  }
  return {{"stackFrames", shown}, {"totalFrames", backtrace.total}};
}

}  // namespace vm::debugger::dap

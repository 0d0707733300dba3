#include "service/attach/operations.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"
#include "jdk/management/flag_text.hpp"
#include "jdk/signals/signals.hpp"
#include "jdk/threads/thread_dump.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"
#include "runtime/strings.hpp"
#include "service/attach/diagnostic_commands.hpp"
#include "service/heap/class_histogram.hpp"

namespace vm {
namespace {

constinit KnownMethod throwable_to_string{known::Throwable, "toString", "()Ljava/lang/String;"};

Reply run_jcmd(const OperationArguments& arguments) {
  Reply reply;
  for (const std::string& line : split_at(arguments[0], '\n')) {
    if (line == "stop") break;
    reply.text += run_diagnostic_command(line, Requester::tool);
  }
  return reply;
}

Reply dump_threads_for_jstack(const OperationArguments& arguments) {
  return {0, recorded_text([&] { return thread_dump_for_tools(arguments[0].find('l') != std::string::npos); })};
}

// jmap may name a file for the histogram.
std::string histogram_report(bool only_live, const std::string& path) {
  if (path.empty()) return class_histogram(only_live);
  std::ofstream file(path, std::ios::app);
  if (file) file << class_histogram(only_live) << std::flush;
  return format("{}: {}\n", file ? "Heap inspection file created" : "Unable to write", printable(path));
}

Reply inspect_heap_for_jmap(const OperationArguments& arguments) {
  return {0, recorded_text([&] { return histogram_report(arguments[0] != "-all", arguments[1]); })};
}

Reply dump_heap_for_jmap(const OperationArguments& arguments) {
  if (arguments[0].empty()) return {Reply::failure, "The heap dump needs a file's name.\n"};
  std::optional<int64_t> level;
  if (!arguments[2].empty()) level = std::strtoll(arguments[2].c_str(), nullptr, 10);
  return {0, recorded_text([&] { return heap_dump_report(arguments[0], arguments[1] != "-all", false, level); })};
}

std::string flag_report(std::string_view name) {
  const std::vector<ManagedFlag> flags = current_flags();
  const auto flag = std::ranges::find(flags, name, &ManagedFlag::name);
  return flag != flags.end() ? flag_as_words(*flag) + '\n' : format("no such flag '{}'\n", printable(name));
}

Reply print_flag_for_jinfo(const OperationArguments& arguments) {
  return {0, recorded_text([&] { return flag_report(arguments[0]); })};
}

Reply set_flag_for_jinfo(const OperationArguments& arguments) {
  const std::string failure = recorded_text([&] { return change_flag(arguments[0], arguments[1], Requester::tool); });
  return failure.empty() ? Reply() : Reply{Reply::failure, failure + '\n'};
}

Reply ask_agents_for_dump(const OperationArguments& /*arguments*/) {
  dispatch_signal(SIGQUIT);
  return {};
}

Reply load_agent_for_tool(const OperationArguments& arguments) {
  const std::string report = load_agent_and_report({arguments[0], arguments[1] == "true", arguments[2]});
  return {report.starts_with(agent_code_label) ? 0 : Reply::failure, report};
}

template <std::string (*make_text)()>
Reply reply_with(const OperationArguments& /*arguments*/) {
  return {0, make_text()};
}

struct AttachOperation {
  std::string_view name;
  Reply (*perform)(const OperationArguments& arguments);
};

constexpr AttachOperation attach_operations[] = {
    {"agentProperties", reply_with<agent_properties_text>},
    {"datadump", ask_agents_for_dump},
    {"dumpheap", dump_heap_for_jmap},
    {"inspectheap", inspect_heap_for_jmap},
    {"jcmd", run_jcmd},
    {"load", load_agent_for_tool},
    {"printflag", print_flag_for_jinfo},
    {"properties", reply_with<system_properties_text>},
    {"setflag", set_flag_for_jinfo},
    {"threaddump", dump_threads_for_jstack},
};

}  // namespace

Reply perform_operation(std::string_view name, const OperationArguments& arguments) {
  const auto* operation = std::ranges::find(attach_operations, name, &AttachOperation::name);
  if (operation == std::end(attach_operations)) {
    return {Reply::failure, format("Operation {} not recognized!\n", printable(name))};
  }
  try {
    return operation->perform(arguments);
  } catch (const CommandError& error) {
    return {Reply::failure, format("java.lang.IllegalArgumentException: {}\n", error.what())};
  } catch (const JavaException&) {
    const Handle text = call_virtual(throwable_to_string, {take_pending_exception()}).handle();
    return {Reply::failure, string_text(require_non_null(text)) + '\n'};
  }
}

}  // namespace vm

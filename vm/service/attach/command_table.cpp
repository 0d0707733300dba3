// The names, arguments and layouts are HotSpot's, because scripts use them.
#include "service/attach/command_table.hpp"

#include <array>
#include <ctime>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "heap/heap.hpp"
#include "jdk/class_library.hpp"
#include "jdk/management/flag_text.hpp"
#include "jdk/system/out_of_memory_actions.hpp"
#include "jdk/threads/thread_dump.hpp"
#include "object/known_library.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/strings.hpp"
#include "service/attach/diagnostic_commands.hpp"
#include "service/attach/jmx_agent.hpp"
#include "service/attach/launch_texts.hpp"
#include "service/heap/class_histogram.hpp"
#include "service/heap/heap_dump.hpp"
#include "service/jvmti/agents.hpp"

namespace vm {
namespace {

// clang-format off
constinit KnownClass vm_class{"jdk/internal/misc/VM"};
constinit KnownMethod get_saved_property{vm_class, "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;"};
constinit KnownClass vm_support_class{"jdk/internal/vm/VMSupport"};
constinit KnownMethod store_properties{vm_support_class, "serializePropertiesToByteArray", "()[B"};
constinit KnownMethod store_agent_properties{vm_support_class, "serializeAgentPropertiesToByteArray", "()[B"};
constinit KnownMethod system_run_finalization{known::System, "runFinalization", "()V"};
constinit KnownClass finalizer_histogram_class{"java/lang/ref/FinalizerHistogram"};
constinit KnownMethod get_finalizer_histogram{finalizer_histogram_class, "getFinalizerHistogram", "()[Ljava/lang/ref/FinalizerHistogram$Entry;"};
constinit KnownClass finalizer_entry_class{"java/lang/ref/FinalizerHistogram$Entry"};
constinit KnownField finalizer_entry_count{finalizer_entry_class, "instanceCount"};
constinit KnownField finalizer_entry_name{finalizer_entry_class, "className"};
constinit KnownClass thread_dumper_class{"jdk/internal/vm/ThreadDumper"};
constinit KnownMethod dump_threads_plain{thread_dumper_class, "dumpThreads", "(Ljava/lang/String;Z)[B"};
constinit KnownMethod dump_threads_json{thread_dumper_class, "dumpThreadsToJson", "(Ljava/lang/String;Z)[B"};
// clang-format on

std::string text_in_bytes(Value array) {
  const Handle bytes = require_non_null(array.handle());
  return {bytes->elements<char>(), static_cast<size_t>(bytes.length())};
}

// As it was at the start, whatever the program has set since.
std::string saved_property(std::string_view name) {
  return string_text(require_non_null(call_java(get_saved_property, {new_string(name)}).handle()));
}

std::string file_argument(const CommandCall& call, std::string_view name) {
  return since(25) ? expand_process_id(call.arguments.text(name)) : call.arguments.text(name);
}

std::string gc_class_histogram(const CommandCall& call) { return class_histogram(!call.arguments.is_on("-all")); }

std::string gc_finalizer_info(const CommandCall& /*call*/) {
  const Handle entries = call_java(get_finalizer_histogram).handle();
  if (entries.length() == 0) return "No instances waiting for finalization found\n";
  std::string text =
      "Unreachable instances waiting for finalization\n#instances  class name\n-----------------------\n";
  for (int32_t i = 0; i < entries.length(); i++) {
    const HandleScope scope;
    const Handle entry = entries.element(i);
    text += format("{:10}  {}\n", entry.get<int32_t>(finalizer_entry_count),
                   printable(string_text(entry.get_ref(finalizer_entry_name))));
  }
  return text;
}

std::string gc_heap_dump(const CommandCall& call) {
  const CommandArguments& given = call.arguments;
  return heap_dump_report(file_argument(call, "filename"), !given.is_on("-all"), given.is_on("-overwrite"),
                          given.has("-gz") ? std::optional(given.number("-gz")) : std::nullopt);
}

std::string gc_heap_info(const CommandCall& /*call*/) {
  const auto line = [](const char* name, SpaceUsage usage) {
    return format(" {:<16} total {}K, used {}K, max {}K\n", name, usage.committed / kilobyte, usage.used / kilobyte,
                  usage.max / kilobyte);
  };
  const HeapStatistics heap = heap_statistics();
  return line("heap", heap.whole) + line(" young generation", heap.young) + line(" old generation", heap.old);
}

// Unlike System.gc(), it disregards -XX:+DisableExplicitGC.
std::string gc_run(const CommandCall& /*call*/) {
  collect_garbage();
  yield_to_service_threads();
  return "";
}

std::string gc_run_finalization(const CommandCall& /*call*/) {
  call_java(system_run_finalization);
  return "";
}

std::string jvmti_agent_load(const CommandCall& call) {
  const std::string path = call.arguments.text("library path");
  const std::string option = call.arguments.text("agent option");
  if (!path.ends_with(".jar")) return load_agent_and_report({path, true, option});
  return load_agent_and_report({"instrument", false, option.empty() ? path : format("{}={}", path, option)});
}

// What is not given is left to the agent, which also reads the system properties and its own files.
std::string management_agent_start(const CommandCall& call) {
  std::string settings;
  for (const CommandParameter& parameter : call.arguments.parameters()) {
    if (!call.arguments.has(parameter.name)) continue;
    settings += format("{}com.sun.management.{}={}", settings.empty() ? "" : ",", parameter.name,
                       call.arguments.text(parameter.name));
  }
  start_remote_jmx_agent(settings);
  return "";
}

template <void (*action)()>
std::string silently(const CommandCall& /*call*/) {
  action();
  return "";
}

template <std::string (*make_text)()>
std::string printing(const CommandCall& /*call*/) {
  return make_text();
}

std::string thread_dump_to_file(const CommandCall& call) {
  const std::string layout = call.arguments.text("-format");
  if (layout != "plain" && layout != "json") {
    throw CommandError(format("The argument '-format' cannot be '{}'. Give plain or json.", printable(layout)));
  }
  const Handle path = new_string(recorded_text([&] { return file_argument(call, "filepath"); }));
  return text_in_bytes(
      call_java(layout == "json" ? dump_threads_json : dump_threads_plain, {path, call.arguments.is_on("-overwrite")}));
}

std::string thread_print(const CommandCall& call) { return thread_dump_for_tools(call.arguments.is_on("-l")); }

std::string vm_command_line(const CommandCall& /*call*/) {
  const auto shown = [](const std::string& value, const char* absent) {
    return value.empty() ? absent : printable(value);
  };
  const std::string arguments = vm_arguments_text();
  return format("VM Arguments:\n{}java_command: {}\njava_class_path (initial): {}\nLauncher Type: {}\n",
                arguments.empty() ? "" : format("jvm_args: {} \n", printable(arguments)),
                shown(given_property("sun.java.command"), "<unknown>"),
                shown(given_property("java.class.path"), "<not set>"),
                shown(given_property("sun.java.launcher"), "generic"));
}

std::string vm_dynlibs(const CommandCall& /*call*/) {
  std::ifstream maps("/proc/self/maps");
  if (!maps) return "/proc/self/maps cannot be read.\n";
  return "Dynamic libraries:\n" + std::string(std::istreambuf_iterator<char>(maps), {});
}

std::string vm_flags(const CommandCall& call) {
  return call.arguments.is_on("-all") ? flags_as_table(current_flags()) : flags_as_command_line(current_flags());
}

std::string vm_set_flag(const CommandCall& call) {
  const std::string failure =
      change_flag(call.arguments.text("flag name"), call.arguments.text("string value"), call.requester);
  return failure.empty() ? "" : failure + '\n';
}

std::string iso_time_now() {
  const int64_t milliseconds = epoch_milliseconds();
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  std::array<char, 64> written{};
  const std::string pattern = format("%FT%T.{:03}%z", milliseconds % 1000);
  return {written.data(),
          std::strftime(written.data(), written.size(), pattern.c_str(), localtime_r(&seconds, &parts))};
}

std::string vm_uptime(const CommandCall& call) {
  const auto nanoseconds = static_cast<double>(ClassLibrary::get().launch.start_time.uptime_nanoseconds());
  return format("{}{:.3f} s\n", call.arguments.is_on("-date") ? iso_time_now() + ": " : "",
                nanoseconds / nanoseconds_per_second);
}

std::string vm_version_text() {
  const std::string name = saved_property("java.vm.name");
  const std::string version = saved_property("java.vm.version");
  return format("{} version {}\nJDK {}\n", name, version, saved_property("java.version"));
}

std::string print_help(const CommandCall& call) {
  if (call.arguments.is_on("-all")) return list_commands(call.requester, true);
  if (!call.arguments.has("command name")) return list_commands(call.requester, false);
  return describe_command(call.arguments.text("command name"), call.requester);
}

// A namespace keeps these short names from the other files of a unity build.
namespace rows {

using enum CommandParameter::Form;
using enum CommandParameter::Type;

// clang-format off
constexpr CommandParameter jmx_parameters[] = {
    {"config.file",                          option, text,    "A file of more settings"},
    {"jmxremote.host",                       option, text,    "The address to listen on"},
    {"jmxremote.port",                       option, text,    "The port of the RMI registry"},
    {"jmxremote.rmi.port",                   option, text,    "The port of the RMI connector"},
    {"jmxremote.ssl",                        option, text,    "Whether connections use TLS", "true"},
    {"jmxremote.registry.ssl",               option, text,    "Whether the registry uses TLS", "false"},
    {"jmxremote.authenticate",               option, text,    "Whether clients must log in", "true"},
    {"jmxremote.password.file",              option, text,    "The file of users and passwords"},
    {"jmxremote.access.file",                option, text,    "The file of each user's rights"},
    {"jmxremote.login.config",               option, text,    "The JAAS entry that checks a login"},
    {"jmxremote.ssl.enabled.cipher.suites",  option, text,    "The cipher suites that TLS may use"},
    {"jmxremote.ssl.enabled.protocols",      option, text,    "The versions of TLS that may be used"},
    {"jmxremote.ssl.need.client.auth",       option, text,    "Whether clients need a certificate", "false"},
    {"jmxremote.ssl.config.file",            option, text,    "The file that names the key stores"},
    {"jmxremote.autodiscovery",              option, text,    "Whether the agent announces itself by JDP", "false"},
    {"jdp.port",                             option, integer, "The port of those announcements"},
    {"jdp.address",                          option, text,    "Their multicast address"},
    {"jdp.source_addr",                      option, text,    "The address that they come from"},
    {"jdp.ttl",                              option, integer, "Their time to live"},
    {"jdp.pause",                            option, integer, "The seconds between two of them"},
    {"jdp.name",                             option, text,    "This VM's name in them"},
};
// clang-format on

constexpr CommandPermission to_monitor{"java.lang.management.ManagementPermission", "monitor"};
constexpr CommandPermission to_control{"java.lang.management.ManagementPermission", "control"};
constexpr CommandPermission to_read_properties{"java.util.PropertyPermission", "*", "read"};

// clang-format off
constexpr CommandParameter with_garbage{"-all", option, boolean, "Do not collect first, and so include unreachable objects", "false"};
constexpr CommandParameter in_parallel{"-parallel", option, integer, "Accepted, but one thread does the work", "0"};
constexpr CommandParameter overwriting{"-overwrite", option, boolean, "Replace a file of that name", "false"};

constexpr CommandParameter histogram_parameters[] = {with_garbage, in_parallel};
constexpr CommandParameter heap_dump_parameters[] = {
    {"filename", required, text, "The file to write"},
    with_garbage,
    {"-gz", option, integer, "Compress with gzip, at a level from 1 (fastest) to 9"},
    overwriting,
    in_parallel,
};
constexpr CommandParameter agent_parameters[] = {
    {"library path", required, text, "The absolute path of a JVMTI library, or of a Java agent's jar"},
    {"agent option", optional, text, "The text that the agent is given"},
};
constexpr CommandParameter thread_file_parameters[] = {
    {"filepath", required, text, "The file to write"},
    overwriting,
    {"-format", option, text, "plain or json", "plain"},
};
constexpr CommandParameter thread_print_parameters[] = {
    {"-l", option, boolean, "List the locks of java.util.concurrent that each thread holds", "false"},
    {"-e", option, boolean, "Accepted, but this VM has no more details to show", "false"},
};
constexpr CommandParameter flags_parameters[] = {{"-all", option, boolean, "List every flag that has a value", "false"}};
constexpr CommandParameter set_flag_parameters[] = {
    {"flag name",    required, text, "The flag to change"},
    {"string value", required, text, "Its new value"},
};
constexpr CommandParameter uptime_parameters[] = {{"-date", option, boolean, "Begin with the date and time", "false"}};
constexpr CommandParameter help_parameters[] = {
    {"command name", optional, text, "The command to describe"},
    {"-all", option, boolean, "List each command with its description", "false"},
};

constexpr const char* with_heap = "High: The program stands still for a time that grows with the heap.";
constexpr const char* with_threads = "Medium: The time grows with the number of threads.";
constexpr uint8_t java = DiagnosticCommand::runs_java;
constexpr uint8_t jcmd_only = DiagnosticCommand::not_in_bean;

constexpr DiagnosticCommand commands[] = {
    {{"GC.class_histogram",          "Count the instances and bytes of each class.",   with_heap,    to_monitor, histogram_parameters},    gc_class_histogram},
    {{"GC.finalizer_info",           "Count the objects that wait to be finalized.",   "Medium",     to_monitor, {}},                      gc_finalizer_info, java},
    {{"GC.heap_dump",                "Write the heap to a file, in HPROF.",            with_heap,    to_monitor, heap_dump_parameters},    gc_heap_dump, jcmd_only},
    {{"GC.heap_info",                "Print the sizes of the heap's generations.",     "Low",        to_monitor, {}},                      gc_heap_info},
    {{"GC.run",                      "Collect the whole heap.",                        with_heap,    {},         {}},                      gc_run, java},
    {{"GC.run_finalization",         "Run the finalizers that are due.",               "Medium",     {},         {}},                      gc_run_finalization, java},
    {{"JVMTI.agent_load",            "Load a JVMTI agent or a Java agent.",            "Low",        to_control, agent_parameters},        jvmti_agent_load, java},
    {{"ManagementAgent.start",       "Start the JMX agent for remote clients.",        "Low",        {},         jmx_parameters},          management_agent_start, java | jcmd_only},
    {{"ManagementAgent.start_local", "Start the JMX agent for local clients.",         "Low",        {},         {}},                      silently<start_local_jmx_agent>, java | jcmd_only},
    {{"ManagementAgent.status",      "Print the JMX agent's addresses and settings.",  "Low",        to_monitor, {}},                      printing<jmx_agent_status>, java | jcmd_only},
    {{"ManagementAgent.stop",        "Stop the JMX agent for remote clients.",         "Low",        {},         {}},                      silently<stop_remote_jmx_agent>, java | jcmd_only},
    {{"Thread.dump_to_file",         "Write all threads, virtual ones too, to a file.", with_threads, to_monitor, thread_file_parameters}, thread_dump_to_file, java, since(21)},
    {{"Thread.print",                "Print each thread's stack and locks.",           with_threads, to_monitor, thread_print_parameters}, thread_print},
    {{"VM.command_line",             "Print how the VM was started.",                  "Low",        to_monitor, {}},                      vm_command_line},
    {{"VM.dynlibs",                  "Print the process's libraries and mappings.",    "Low",        to_monitor, {}},                      vm_dynlibs},
    {{"VM.flags",                    "Print the flags that differ from the default.",  "Low",        to_monitor, flags_parameters},        vm_flags},
    {{"VM.set_flag",                 "Change one of the flags for heap dumps.",        "Low",        to_control, set_flag_parameters},     vm_set_flag},
    {{"VM.system_properties",        "Print the system properties.",                   "Low",        to_read_properties, {}},              printing<system_properties_text>, java},
    {{"VM.uptime",                   "Print the seconds since the VM started.",        "Low",        {},         uptime_parameters},       vm_uptime},
    {{"VM.version",                  "Print the versions of the VM and the JDK.",      "Low",        {"java.util.PropertyPermission", "java.vm.version", "read"}, {}}, printing<vm_version_text>, java},
    {{"help",                        "List the commands, or describe one.",            "Low",        {},         help_parameters},         print_help},
};
// clang-format on

}  // namespace rows
}  // namespace

std::span<const DiagnosticCommand> command_table() { return rows::commands; }

std::string heap_dump_report(const std::string& path, bool only_live, bool overwrites,
                             std::optional<int64_t> gzip_level) {
  if (gzip_level && (*gzip_level < 1 || *gzip_level > 9)) {
    return format("Compression level out of range (1-9): {}\n", *gzip_level);
  }
  std::string report;
  dump_heap_aloud({.path = path,
                   .live_only = only_live,
                   .overwrites = overwrites,
                   .gzip_level = static_cast<int>(gzip_level.value_or(0))},
                  [&](const std::string& line) { report += line; });
  return report;
}

std::string system_properties_text() { return text_in_bytes(call_java(store_properties)); }

std::string agent_properties_text() { return text_in_bytes(call_java(store_agent_properties)); }

std::string load_agent_and_report(const AgentOption& agent) {
  try {
    std::string exception;
    const int code = load_agent_late(agent, exception);
    return format("{}{}{}{}\n", exception, exception.empty() ? "" : "\n", agent_code_label, code);
  } catch (const std::runtime_error& error) {
    return format("{} was not loaded.\n{}\n", printable(agent.library), printable(error.what()));
  }
}

}  // namespace vm

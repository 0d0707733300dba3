#include "launch/options/hotspot_option_rows.hpp"

#include <algorithm>

#include "base/symbol.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/flags/hotspot_flags.hpp"

namespace vm {
namespace {

template <SymbolLiteral... names>
void value_of_flag(Options& chosen, const OptionUse& use) {
  (set_flag(chosen, names.text, use), ...);
}

template <SymbolLiteral name, bool is_on>
void switch_flag(Options& chosen, const OptionUse& use) {
  set_flag(chosen, name.text, {use.word, is_on ? "true" : "false", use.origin});
}

void report_classes(Options& chosen, const OptionUse& /*use*/) { chosen.verbose_class = true; }

void tuning(Options& /*chosen*/, const OptionUse& /*use*/) {}

void lacking(Options& chosen, const OptionUse& use) { warn_of_ignored(chosen, use, "this VM lacks that feature"); }

// -Xlog:SELECTIONS:OUTPUT:DECORATORS. Many uses only silence HotSpot's warnings, or move them.
void choose_log(Options& chosen, const OptionUse& use) {
  const std::vector<std::string> parts = split_at(use.value, ':');
  const bool is_plain_output = parts.size() == 1 || (parts.size() == 2 && parts[1] == "stdout");
  bool is_lacking = false;
  for (const std::string& selection : split_at(parts[0], ',')) {
    if (selection == "disable") {
      chosen.verbose_gc = chosen.verbose_class = false;
    } else if (is_plain_output && (selection == "gc" || selection == "gc=info")) {
      chosen.verbose_gc = true;
    } else if (is_plain_output && (selection == "class+load" || selection == "class+load=info")) {
      chosen.verbose_class = true;
    } else {
      is_lacking |= selection != "async" && !selection.ends_with("=off") && !selection.ends_with("=error") &&
                    !selection.ends_with("=warning");
    }
  }
  if (is_lacking) warn_of_ignored(chosen, use, "this VM logs only what -Xlog:gc and -Xlog:class+load ask for");
}

// NAME, or NAME and a separator and the agent's own options.
template <char separator, bool is_path>
void add_agent(Options& chosen, const OptionUse& use) {
  const size_t end = use.value.find(separator);
  if (end == 0) reject(use, "it names no agent", "Put the agent's library before its options");
  chosen.service.has_agents = true;
  chosen.service.agents.push_back(
      {use.value.substr(0, end), is_path, end != std::string::npos ? use.value.substr(end + 1) : ""});
}

// The JDK's libinstrument runs the jar, and needs its module.
void add_java_agent(Options& chosen, const OptionUse& use) {
  add_agent<'=', false>(chosen, {use.word, "instrument=" + use.value, use.origin});
  std::ranges::find(option_table(), "--add-modules", &OptionRow::name)
      ->apply(chosen, {use.word, "java.instrument", use.origin});
}

void refuse(Options& /*chosen*/, const OptionUse& use) {
  reject(use, "this VM lacks that feature, and the program would miss it", "Remove the option");
}

using enum OptionValue;

// clang-format off
constexpr OptionRow hotspot_rows[] = {
    {"-Xmx",              required, value_of_flag<"MaxHeapSize">},
    {"-Xms",              required, value_of_flag<"InitialHeapSize", "MinHeapSize">},
    {"-Xss",              required, value_of_flag<"ThreadStackSize">},
    {"-Xmn",              required, value_of_flag<"NewSize", "MaxNewSize">},
    {"-Xrs",              none,     switch_flag<"ReduceSignalUsage", true>},
    {"-Xnoclassgc",       none,     switch_flag<"ClassUnloading", false>},
    {"-Xcheck:jni",       none,     switch_flag<"CheckJNICalls", true>},
    {"-noverify",         none,     switch_flag<"BytecodeVerificationRemote", false>},
    {"-Xverify:none",     none,     switch_flag<"BytecodeVerificationRemote", false>},
    {"-Xverify:remote",   none,     switch_flag<"BytecodeVerificationRemote", true>},
    {"-Xverify:all",      none,     switch_flag<"BytecodeVerificationRemote", true>},
    {"-Xverify",          none,     switch_flag<"BytecodeVerificationRemote", true>},
    {"-Xfuture",          none,     switch_flag<"BytecodeVerificationRemote", true>},
    {"-verbose:gc",       none,     switch_flag<"PrintGC", true>},
    {"-verbose:class",    none,     report_classes},
    {"-verbose",          none,     report_classes},
    {"-Xlog:",            required, choose_log},

    {"-server",           none,     tuning},
    {"-client",           none,     tuning},
    {"-Xshare:auto",      none,     tuning},
    {"-Xshare:on",        none,     tuning},
    {"-Xshare:off",       none,     tuning},
    {"-Xminf",            required, tuning},
    {"-Xmaxf",            required, tuning},
    {"-Xmaxjitcodesize",  required, tuning},
    {"-Xdebug",           none,     tuning},
    {"-Xdiag",            none,     tuning},
    {"-Xnoagent",         none,     tuning},
    {"-XXaltjvm=",        required, tuning},
    {"--illegal-access",  required, tuning},

    {"-Xlog",             optional, lacking},
    {"-Xshare:",          required, lacking},
    {"-Xinternalversion", none,     lacking},
    {"-verbose:jni",      none,     lacking},
    {"-verbose:module",   none,     lacking},
    {"-splash:",          required, lacking},

    {"-javaagent:",              required, add_java_agent},
    {"-agentlib:",               required, add_agent<'=', false>},
    {"-agentpath:",              required, add_agent<'=', true>},
    {"-Xrun",                    required, add_agent<':', false>},
    {"-XX:StartFlightRecording", optional, refuse},
};
// clang-format on

}  // namespace

std::span<const OptionRow> hotspot_option_rows() { return hotspot_rows; }

}  // namespace vm

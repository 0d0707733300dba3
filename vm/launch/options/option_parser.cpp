#include "launch/options/option_parser.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <map>

#include "base/format.hpp"
#include "base/outputs/output_path.hpp"
#include "base/text/printable.hpp"
#include "launch/flags/hotspot_flags.hpp"
#include "launch/jdks/jdk_home.hpp"
#include "launch/options/compiler_option_rows.hpp"
#include "launch/options/explore_option_rows.hpp"
#include "launch/options/nearest_option.hpp"
#include "launch/options/option_sources.hpp"
#include "launch/options/option_table.hpp"
#include "launch/options/schedule_option_rows.hpp"
#include "launch/options/trace_option_rows.hpp"

namespace vm {
namespace {

namespace po = boost::program_options;

const OptionRow* find_long_row(std::string_view name) {
  for (const OptionRow& row : option_table()) {
    if (row.is_long() && row.name == name) return &row;
  }
  return nullptr;
}

const OptionRow* find_java_style_row(std::string_view word) {
  for (const OptionRow& row : option_table()) {
    if (!row.is_long() && (row.value == OptionValue::none ? word == row.name : word.starts_with(row.name))) return &row;
  }
  return nullptr;
}

po::options_description long_options() {
  po::options_description description;
  for (const OptionRow& row : option_table()) {
    if (!row.is_long()) continue;
    const std::string name(row.name.substr(2));
    switch (row.value) {
      case OptionValue::none: description.add_options()(name.c_str(), ""); break;
      case OptionValue::required: description.add_options()(name.c_str(), po::value<std::string>()); break;
      case OptionValue::optional:
        description.add_options()(name.c_str(), po::value<std::string>()->implicit_value(""));
        break;
    }
  }
  return description;
}

void report_unknown(Options& chosen, const std::string& word) {
  if (!word.starts_with(flag_prefix)) throw UnknownOption(word, "run", option_table());
  warn_of_ignored(chosen, {word, ""}, format("there is no such flag. The nearest is {}", nearest_flag_word(word)));
}

void apply_long_option(Options& chosen, const OptionRow* row, const std::string& word) {
  static const auto* const description = new po::options_description(long_options());
  try {
    const po::parsed_options parsed =
        po::command_line_parser(std::vector{word})
            .options(*description)
            .style(po::command_line_style::allow_long | po::command_line_style::long_allow_adjacent)
            .run();
    const std::vector<std::string>& values = parsed.options.at(0).value;
    row->apply(chosen, {word, values.empty() ? "" : values.front()});
  } catch (const po::error&) {
    if (row->value == OptionValue::none) {
      throw OptionError(format("{}: this option takes no value.\n    Write {}.", printable(word), row->name));
    }
    throw OptionError(
        format("{0} needs a value.\n    Write {0}={1}.", row->name, *row->value_name != 0 ? row->value_name : "VALUE"));
  }
}

// False if the word is unknown.
bool apply_word(Options& chosen, const OptionWord& given) {
  const auto& [word, origin] = given;
  const OptionRow* row = find_option_row(word);
  if (word.starts_with("--")) {
    if (row != nullptr) apply_long_option(chosen, row, word);
    return row != nullptr;
  }
  if (row != nullptr) row->apply(chosen, {word, word.substr(row->name.size()), origin});
  const HotSpotFlag* flag = flag_set_by(word);
  if (flag != nullptr) set_flag(chosen, *flag, {word, flag_value_in(word), origin});
  return row != nullptr || flag != nullptr;
}

// A flag that is set again later has no effect, and no warning.
std::vector<OptionWord> without_overridden(const std::vector<OptionWord>& words) {
  std::map<const HotSpotFlag*, const OptionWord*> last;
  for (const OptionWord& given : words) last[flag_set_by(given.word)] = &given;
  std::vector<OptionWord> kept;
  for (const OptionWord& given : words) {
    const HotSpotFlag* flag = flag_set_by(given.word);
    if (flag == nullptr || flag->type == FlagType::list || last[flag] == &given) kept.push_back(given);
  }
  return kept;
}

// Whether the option only chooses a tier, or what is observed. A program can read its VM's options, and the launcher of
// source files does. So with a clock these are withheld, or they would change its steps and its heap.
bool leaves_program_alone(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const auto is_among = [&](std::span<const OptionRow> rows) {
    return std::ranges::count(rows, name, &OptionRow::name) != 0;
  };
  if (word.starts_with(flag_prefix)) return false;
  if (is_among(explore_option_rows())) return true;
  return is_among(compiler_option_rows()) || is_among(trace_option_rows()) || name == "--no-fold" ||
         name == "--disable" || name == "--cpu-without" || name == "--hot-after" || name == "--perf-map" ||
         name == "--no-cache" || name == "--record" || name == "--record-on-failure";
}

// What a launcher adds is not among the arguments that the management beans report.
bool is_users_argument(std::string_view word) {
  return word.starts_with('-') && !word.starts_with("-Djava.class.path=") && !word.starts_with("-Dsun.java.command=") &&
         !word.starts_with("-Dsun.java.launcher");
}

void settle_together(Options& chosen) {
  if (chosen.max_heap != 0 && std::max(chosen.initial_heap, chosen.ergonomics.min_heap) > chosen.max_heap) {
    throw OptionError("the initial heap, -Xms, is larger than the largest, -Xmx.\n    Lower -Xms or raise -Xmx.");
  }
  complete_trace_options(chosen.trace);
}

// The recording has the options that the program can see. The heap and the stacks are the replay's own.
bool suits_replay(std::string_view word) {
  constexpr std::string_view others[] = {"--jdk=", "--gc-stress", "--dump-classes=", "-Xmx", "-Xss", "-verbose"};
  const auto names = [word](const OptionRow& row) { return word.starts_with(row.name); };
  if (word.starts_with("--record") || std::ranges::any_of(explore_option_rows(), names)) return false;
  return leaves_program_alone(word) || std::ranges::any_of(compiler_option_rows(), names) ||
         std::ranges::any_of(others, [word](std::string_view name) { return word.starts_with(name); });
}

void complete_jdk(Options& chosen, const std::vector<OptionWord>& words) {
  chosen.is_jdk_named = !chosen.jdk.empty();
  const bool is_named_by_property =
      chosen.is_jdk_named && std::ranges::count(words, "-Djava.home=" + chosen.jdk, &OptionWord::word) != 0;
  const Jdk jdk = find_jdk(chosen.jdk);
  chosen.jdk = jdk.home;
  chosen.shown_jdk = is_named_by_property && jdk.folder.empty() ? jdk.home : jdk.folder;
  chosen.release = jdk.release;
}

Options parse(const std::vector<OptionWord>& words, bool lenient, Options chosen = {}) {
  for (const auto& [word, origin] : words) {
    if (is_users_argument(word)) {
      chosen.arguments.push_back(word.substr(origin == FlagOrigin::flags_file ? flag_prefix.size() : 0));
    }
  }
  std::vector<std::string> unknown;
  for (const OptionWord& each : without_overridden(words)) {
    const bool may_be_skipped = lenient && (each.word.starts_with("-X") || each.word.starts_with('_'));
    if (!apply_word(chosen, each) && !may_be_skipped) unknown.push_back(each.word);
  }
  if (!is_flag_on(chosen, "IgnoreUnrecognizedVMOptions")) {
    for (const std::string& word : unknown) report_unknown(chosen, word);
  }
  complete_explore_options(chosen);
  settle_together(chosen);
  complete_schedule_options(chosen);
  chosen.schedule.has_clock |= chosen.trace.numbers_steps();
  chosen.compiler.graph_folder = with_process_id(chosen.compiler.graph_folder);
  complete_jdk(chosen, words);
  if (chosen.schedule.has_clock) std::erase_if(chosen.arguments, leaves_program_alone);
  return chosen;
}

std::string describe_rows(std::span<const OptionRow> rows) {
  std::string text;
  for (const OptionRow& row : rows) {
    if (row.help == nullptr) continue;
    std::string form(row.name);
    if (row.value == OptionValue::required) form += format("={}", row.value_name);
    if (row.value == OptionValue::optional) form += format("[={}]", row.value_name);
    text += format("  {:<25}{}\n", form, row.help);
  }
  return text;
}

}  // namespace

Options parse_vm_options(std::span<const std::string> words) { return parse(gather_options(words), false); }

Options parse_vm_options_leniently(std::span<const std::string> words) { return parse(gather_options(words), true); }

Options parse_replay_options(std::span<const std::string> words) {
  std::vector<OptionWord> given;
  for (const std::string& word : words) given.push_back({word, FlagOrigin::command_line});
  Options with_clock;
  with_clock.deterministic = with_clock.schedule.has_clock = true;
  Options chosen = parse(given, false, std::move(with_clock));
  if (const auto other = std::ranges::find_if_not(words, suits_replay); other != words.end()) {
    reject({*other, ""}, "a replay takes that from its recording", "Leave it out, or record the program again with it");
  }
  return chosen;
}

const OptionRow* find_option_row(std::string_view word) {
  return word.starts_with("--") ? find_long_row(word.substr(0, word.find('='))) : find_java_style_row(word);
}

bool vm_option_needs_value(std::string_view word) {
  const OptionRow* row = find_long_row(word);
  return row != nullptr && row->value == OptionValue::required;
}

std::string describe_vm_options() {
  const size_t other_rows = trace_option_rows().size() + compiler_option_rows().size();
  return format("{}\nTracing and counting, where a PATTERN is a glob over package.Class.method:\n{}\nThe compiler:\n{}",
                describe_rows(option_table().subspan(other_rows)), describe_rows(trace_option_rows()),
                describe_rows(compiler_option_rows()));
}

}  // namespace vm

#include "base/option_parser.hpp"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "base/compiler_option_rows.hpp"
#include "base/format.hpp"
#include "base/jdk_home.hpp"
#include "base/option_table.hpp"
#include "base/printable.hpp"
#include "base/trace_option_rows.hpp"
#include "base/word_splitting.hpp"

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

[[noreturn]] void reject_unknown(const std::string& word) {
  throw OptionError(format("unknown option {}.\n    `vm run --help` lists the options.", printable(word)));
}

void apply_long_option(Options& chosen, const std::string& word) {
  const OptionRow* row = find_long_row(std::string_view(word).substr(0, word.find('=')));
  if (row == nullptr) reject_unknown(word);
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

void apply_word(Options& chosen, const std::string& word, bool lenient) {
  if (word.starts_with("--")) {
    apply_long_option(chosen, word);
  } else if (const OptionRow* row = find_java_style_row(word)) {
    row->apply(chosen, {word, word.substr(row->name.size())});
  } else if (!lenient || !(word.starts_with("-X") || word.starts_with('_'))) {
    reject_unknown(word);
  }
}

// What a launcher adds is not among the arguments that the management beans report.
bool is_users_argument(std::string_view word) {
  return word.starts_with('-') && !word.starts_with("-Djava.class.path=") && !word.starts_with("-Dsun.java.command=") &&
         !word.starts_with("-Dsun.java.launcher");
}

std::vector<std::string> words_from_environment() {
  const char* text = std::getenv("JAVA_TOOL_OPTIONS");
  if (text == nullptr || *text == 0) return {};
  static std::once_flag announced;
  std::call_once(announced,
                 [&] { std::fprintf(stderr, "Picked up JAVA_TOOL_OPTIONS: %s\n", printable(text).c_str()); });
  return split_variable("JAVA_TOOL_OPTIONS", text);
}

void check_together(const Options& chosen) {
  if (chosen.max_heap != 0 && chosen.initial_heap > chosen.max_heap) {
    throw OptionError("the initial heap, -Xms, is larger than the largest, -Xmx.\n    Lower -Xms or raise -Xmx.");
  }
  check_trace_options(chosen.trace);
}

Options parse(std::span<const std::string> given, bool lenient) {
  std::vector<std::string> words = words_from_environment();
  words.insert(words.end(), given.begin(), given.end());
  Options chosen;
  for (const std::string& word : words) {
    apply_word(chosen, word, lenient);
    if (is_users_argument(word)) chosen.arguments.push_back(word);
  }
  check_together(chosen);
  chosen.is_jdk_named = !chosen.jdk.empty();
  const Jdk jdk = find_jdk(chosen.jdk);
  chosen.jdk = jdk.home;
  chosen.release = jdk.release;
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

Options parse_vm_options(std::span<const std::string> words) { return parse(words, false); }

Options parse_vm_options_leniently(std::span<const std::string> words) { return parse(words, true); }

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

// Reads the input as a command line, an argument file, JAVA_TOOL_OPTIONS, a manifest, a source map, and the lines of a
// debugger's script.
#include <algorithm>

#include "../../tools/launcher/launch_plan.hpp"
#include "base/text/text_lines.hpp"
#include "base/text/word_splitting.hpp"
#include "classfile/jar/manifest.hpp"
#include "classfile/source_map.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/name_pattern.hpp"
#include "debug/places/place_syntax.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/values/expression.hpp"
#include "launch/options/option_parser.hpp"

namespace vm::test {
namespace {

template <typename Action>
void allow_refusal(Action action) {
  try {
    action();
  } catch (const OptionError&) {
  } catch (const CommandError&) {
  } catch (const debugger::BadCommand&) {
  }
}

void parse_words(const std::vector<std::string>& words) {
  // Options name files, which are opened. Without a slash, those are in the fuzzer's empty folder.
  const auto has_slash = [](const std::string& word) { return word.find('/') != std::string::npos; };
  const auto names_far_file = [&](const std::string& word) { return word.starts_with("-XX:") && has_slash(word); };
  if (std::any_of(words.begin(), words.end(), names_far_file)) return;
  allow_refusal([&] { parse_vm_options(words); });
  allow_refusal([&] { parse_vm_options_leniently(words); });
  if (std::none_of(words.begin(), words.end(), has_slash)) allow_refusal([&] { plan_launch(words); });
}

void parse_debugger_line(const std::string& line) {
  const std::string argument = debugger::prompt::split_first_word(line).rest;
  allow_refusal([&] { const debugger::Expression parsed(argument); });
  allow_refusal([&] {
    const debugger::prompt::Conditioned parts = debugger::prompt::split_condition(argument);
    debugger::NamePattern(debugger::parse_place(parts.subject).pattern).fits_method("a/b/Outer$Inner", "run");
    const debugger::Expression parsed(parts.condition);
  });
}

void read_source_map(std::string_view text) {
  const SourceMap map({"A.kt", "a/A.kt"}, text);
  for (const int line : {-1, 0, 1, 7, 100, 65535}) map.translate(line);
}

}  // namespace
}  // namespace vm::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  vm::test::allow_refusal([&] { vm::test::parse_words(vm::split_argument_file(text)); });
  vm::test::allow_refusal([&] { vm::split_variable("JAVA_TOOL_OPTIONS", text); });
  vm::manifest_class_path(text);
  vm::test::read_source_map(text);
  for (const std::string& line : vm::split_lines(vm::as_utf8(text))) vm::test::parse_debugger_line(line);
  return 0;
}

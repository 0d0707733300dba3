#include "launch/options/compiler_option_rows.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/format.hpp"
#include "base/text/patterns.hpp"
#include "base/text/text_lines.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/options/option_sources.hpp"

namespace vm {
namespace {

// As in HotSpot, the last of the three counts.
template <bool is_enabled, bool is_eager>
void set_mode(Options& chosen, const OptionUse& /*use*/) {
  chosen.compiler.is_enabled = is_enabled;
  chosen.compiler.is_eager = is_eager;
}

template <bool CompilerOptions::*member>
void turn_on(Options& chosen, const OptionUse& /*use*/) {
  chosen.compiler.*member = true;
}

template <std::vector<std::string> CompilerOptions::*member>
void add_glob(Options& chosen, const OptionUse& use) {
  if (const char* fault = fault_in_pattern(use.value))
    reject(use, fault, "Give a pattern over package.Class.method, such as 'Main.run' or '*.Parser.*'");
  (chosen.compiler.*member).push_back(use.value);
}

void set_graph_folder(Options& chosen, const OptionUse& use) { chosen.compiler.graph_folder = use.value; }

void set_compile_after(Options& chosen, const OptionUse& use) {
  chosen.compiler.compile_after = static_cast<int32_t>(positive_number(use, 100'000'000, "the number of calls"));
  chosen.compiler.is_threshold_given = true;
}

void set_deopt_stress(Options& chosen, const OptionUse& use) {
  chosen.compiler.deopt_stress =
      use.value.empty() ? 1 : static_cast<int32_t>(positive_number(use, INT32_MAX, "the interval"));
}

// Scripts written for HotSpot may ask for more than low memory can spare.
void set_code_cache_size(Options& chosen, const OptionUse& use) {
  chosen.compiler.code_cache_size = std::clamp(byte_size(use), 4 * kilobyte, 256 * megabyte);
}

template <bool is_on>
void set_print_compilation(Options& chosen, const OptionUse& /*use*/) {
  chosen.compiler.prints_compilation_columns = is_on;
}

void add_compile_commands(Options& chosen, std::string_view text) {
  for (const std::string& line : split_lines(text)) {
    if (const char* fault = chosen.compiler.commands.add(line))
      warn_of_ignored(chosen, {format("CompileCommand '{}'", line), ""}, fault);
  }
}

void add_compile_command(Options& chosen, const OptionUse& use) { add_compile_commands(chosen, use.value); }

// HotSpot runs without a file that is not there.
void add_compile_command_file(Options& chosen, const OptionUse& use) {
  if (access(use.value.c_str(), F_OK) != 0) return warn_of_ignored(chosen, use, "there is no such file");
  add_compile_commands(chosen, as_utf8(read_options_file(use)));
}

// A name alone is a class's, or a method's after a dot.
void add_compile_only(Options& chosen, const OptionUse& use) {
  for (const std::string& pattern : split_at(use.value, ',')) {
    if (pattern.empty()) continue;
    const size_t dot = pattern.find_first_of(".:");
    add_compile_commands(
        chosen, format("compileonly,{}{}{}", dot == 0 ? "*" : "", pattern, dot == std::string::npos ? ".*" : ""));
  }
}

using enum OptionValue;

// clang-format off
constexpr OptionRow compiler_rows[] = {
    {"-Xint",               none,     set_mode<false, false>},
    {"-Xmixed",             none,     set_mode<true, false>},
    {"-Xcomp",              none,     set_mode<true, true>},
    {"-Xbatch",             none,     turn_on<&CompilerOptions::is_blocking>},
    {"--compile-after",     required, set_compile_after, "N", "compile a method when N calls have been profiled"},
    {"--print-compilation", none,     turn_on<&CompilerOptions::prints_compilation>, "", "log what is compiled, refused and retired"},
    {"--print-assembly",    required, add_glob<&CompilerOptions::printed_assembly>, "PATTERN", "show these methods' machine code; repeatable"},
    {"--dump-graph",        required, add_glob<&CompilerOptions::dumped_graphs>, "PATTERN", "write these methods' graphs for Graphviz; repeatable"},
    {"--dump-graph-to",     required, set_graph_folder, "DIR", "the folder for those, if not the current one"},
    {"--check-graphs",      none,     turn_on<&CompilerOptions::checks_graphs>, "", "check the compiler's graph after each pass"},
    {"--deopt-stress",      optional, set_deopt_stress, "N", "leave compiled code at every Nth chance"},
    {"-XX:ReservedCodeCacheSize=", required, set_code_cache_size},
    {"-XX:CompileCommand=",        required, add_compile_command},
    {"-XX:CompileCommandFile=",    required, add_compile_command_file},
    {"-XX:CompileOnly=",           required, add_compile_only},
    {"-XX:+PrintCompilation",      none,     set_print_compilation<true>},
    {"-XX:-PrintCompilation",      none,     set_print_compilation<false>},
};
// clang-format on

}  // namespace

std::span<const OptionRow> compiler_option_rows() { return compiler_rows; }

}  // namespace vm

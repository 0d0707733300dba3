// The layouts are HotSpot's, because scripts parse them.
#include "launch/flag_reports.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/disassembly.hpp"
#include "jdk/management/flag_text.hpp"
#include "launch/flags/hotspot_flags.hpp"
#include "launch/managed_flags.hpp"

namespace vm {
namespace {

// The file of -XX:Flags gives its words without the prefix.
std::string given_options_text() {
  std::string text;
  for (std::string_view word : options().arguments) {
    const bool has_prefix = word.starts_with(flag_prefix);
    if (has_prefix) word.remove_prefix(flag_prefix.size());
    if (has_prefix || flag_set_by(format("{}{}", flag_prefix, word)) != nullptr) {
      text += format("VM option '{}'\n", printable(word));
    }
  }
  return text;
}

std::string interpreter_text() {
  const std::string rule(70, '-');
  const std::vector<const StubCode*> stubs = CodeCache::get().stubs();
  std::string listing;
  size_t size = 0;
  for (const StubCode* stub : stubs) {
    const auto start = reinterpret_cast<uintptr_t>(stub->code.data());
    listing +=
        format("{}\n{}  [{:#018x}, {:#018x}]  {} bytes\n\n{}\n", rule, stub->name(), start, start + stub->code.size(),
               stub->code.size(), disassemble_code(*CodeCache::get().find_blob(stub->code.data()), stub->code));
    size += stub->code.size();
  }
  return format(
      "\n{}\nInterpreter\n\ncode size        = {:6}K bytes\n# of codelets    = {:6}\n"
      "avg codelet size = {:6} bytes\n\n{}",
      rule, size / kilobyte, stubs.size(), size / stubs.size(), listing);
}

}  // namespace

void report_flags(const RunningVm& vm) {
  if (is_flag_on(options(), "PrintWarnings")) {
    for (const std::string& warning : options().warnings) std::fprintf(stderr, "vm: warning: %s\n", warning.c_str());
  }
  const auto report = [](const char* flag, auto make_text) {
    if (!is_flag_on(options(), flag)) return;
    std::fputs(make_text().c_str(), vm_output());
    std::fflush(vm_output());
  };
  report("PrintVMOptions", given_options_text);
  report("PrintCommandLineFlags", [&] { return flags_as_command_line(read_managed_flags(vm)); });
  report("PrintInterpreter", interpreter_text);
  report("PrintFlagsFinal", [&] { return flags_as_table(read_managed_flags(vm)); });
}

FILE* vm_output() { return is_flag_on(options(), "DisplayVMOutputToStderr") ? stderr : stdout; }

}  // namespace vm

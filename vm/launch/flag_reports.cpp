// The layouts are HotSpot's, because scripts parse them.
#include "launch/flag_reports.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/disassembly.hpp"
#include "launch/flags/hotspot_flags.hpp"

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

std::string command_line_text(const RunningVm& vm) {
  std::string text;
  for (const FlagReading& flag : read_all_flags(vm)) {
    if (flag.origin == FlagOrigin::by_default && !flag.is_ergonomic) continue;
    for (const std::string& value : split_at(flag.value, '\n')) {
      text += printable(flag_word(flag.name, flag.type, value)) + ' ';
    }
  }
  return text + '\n';
}

const char* type_label(FlagType type) {
  switch (type) {
    case FlagType::boolean: return "bool";
    case FlagType::integer: return "intx";
    case FlagType::real: return "double";
    case FlagType::text: return "ccstr";
    case FlagType::list: break;
  }
  return "ccstrlist";
}

const char* class_label(FlagClass kind) {
  switch (kind) {
    case FlagClass::tuning: return "{product tuning}";
    case FlagClass::fixed: return "{product fixed}";
    case FlagClass::honoured: break;
  }
  return "{product}";
}

const char* origin_label(const FlagReading& flag) {
  switch (flag.origin) {
    case FlagOrigin::command_line: return "{command line}";
    case FlagOrigin::environment: return "{environment}";
    case FlagOrigin::flags_file: return "{config file}";
    case FlagOrigin::by_default: break;
  }
  return flag.is_ergonomic ? "{ergonomic}" : "{default}";
}

std::string final_flags_text(const RunningVm& vm) {
  std::string text = "[Global flags]\n";
  for (const FlagReading& flag : read_all_flags(vm)) {
    text += format("{:>9} {:<40} = {:<30} {:>20} {}\n", type_label(flag.type), flag.name, printable(flag.value),
                   class_label(flag.kind), origin_label(flag));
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
  report("PrintCommandLineFlags", [&] { return command_line_text(vm); });
  report("PrintInterpreter", interpreter_text);
  report("PrintFlagsFinal", [&] { return final_flags_text(vm); });
}

FILE* vm_output() { return is_flag_on(options(), "DisplayVMOutputToStderr") ? stderr : stdout; }

}  // namespace vm

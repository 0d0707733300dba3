#include "subjects.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "../launcher/files.hpp"
#include "../launcher/main_class_file.hpp"
#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"
#include "launch/options/option_parser.hpp"

namespace vm::bench {
namespace {

// clang-format off
constexpr BuiltIn built_ins[] = {
    {"arithmetic",     "Arithmetic",     "locals, and int, long and double arithmetic"},
    {"branches",       "Branches",       "comparisons of numbers and references"},
    {"switches",       "Switches",       "tableswitch and lookupswitch"},
    {"arrays",         "ArrayAccess",    "loads and stores of four kinds of element"},
    {"fields",         "Fields",         "instance and static fields"},
    {"call-static",    "StaticCalls",    "invokestatic, in a recursion"},
    {"call-special",   "SpecialCalls",   "invokespecial, up a chain of superclasses"},
    {"call-virtual",   "VirtualCalls",   "invokevirtual on three classes"},
    {"call-interface", "InterfaceCalls", "invokeinterface on three classes"},
    {"call-dynamic",   "DynamicCalls",   "invokedynamic: lambdas, made and called"},
    {"allocation",     "Allocation",     "short-lived objects and arrays"},
    {"type-checks",    "TypeChecks",     "instanceof and checkcast of classes, interfaces and arrays"},
    {"monitors",       "Monitors",       "uncontended and nested locks"},
    {"exceptions",     "Exceptions",     "throws through a few frames"},
    {"kernel-sorting", "Sorting",        "a shell sort and a sieve"},
    {"kernel-springs", "Springs",        "a simulation in double fields"},
    {"kernel-library", "Library",        "strings, boxing, maps, sorting and streams"},
};
// clang-format on

std::string built_in_folder() {
  const std::filesystem::path folder = std::filesystem::path(own_path()).parent_path().parent_path() / "classfiles";
  require_users_file(folder / "codelet/bench/Harness.class",
                     "`vm bench` needs its classes there, beside the folder of `vm`. Build or install it again");
  return folder;
}

bool matches(const std::string& pattern, const BuiltIn& row) { return fnmatch(pattern.c_str(), row.name, 0) == 0; }

void require_match(const std::string& pattern) {
  if (std::any_of(std::begin(built_ins), std::end(built_ins), [&](auto& row) { return matches(pattern, row); })) return;
  throw OptionError(format(
      "there is no benchmark named {}.\n    `vm bench --list` lists them. To measure a program, name its .class file.",
      printable(pattern)));
}

Subject users_program(const Request& request) {
  std::vector<std::string> vm_options = request.java_options;
  vm_options.insert(vm_options.end(), request.own_options.begin(), request.own_options.end());
  MainClassFile file = read_main_class_file(request.program, parse_vm_options(vm_options));
  std::replace(file.class_name.begin(), file.class_name.end(), '/', '.');
  std::string name = file.class_name;
  for (const std::string& argument : request.arguments) name += ' ' + argument;
  const char* variable = std::getenv("CLASSPATH");
  const std::string others = request.class_path.empty() && variable != nullptr ? variable : request.class_path;
  const std::string class_path =
      format("{}:{}{}", file.root, others.empty() ? "" : expand_class_path(others) + ':', built_in_folder());
  return {name, false, file.class_name, request.arguments, class_path, std::move(file.bytes), file.jdk.home};
}

}  // namespace

std::span<const BuiltIn> built_in_table() { return built_ins; }

std::vector<Subject> choose_subjects(const Request& request) {
  if (!request.program.empty()) return {users_program(request)};
  const std::vector<std::string>& patterns = request.patterns;
  for (const std::string& pattern : patterns) require_match(pattern);
  std::vector<Subject> subjects;
  for (const BuiltIn& row : built_ins) {
    const auto selects_row = [&](const std::string& pattern) { return matches(pattern, row); };
    if (!patterns.empty() && std::none_of(patterns.begin(), patterns.end(), selects_row)) continue;
    const std::string class_name = format("codelet.bench.{}", row.class_name);
    subjects.push_back({row.name, true, class_name, {std::to_string(request.warm_up)}, built_in_folder(), ""});
  }
  return subjects;
}

Subject empty_program() {
  return {"an empty program", false, "codelet.bench.Harness$Empty", {}, built_in_folder(), ""};
}

std::string own_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace vm::bench

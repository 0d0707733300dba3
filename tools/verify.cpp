#include <cstdio>

#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"
#include "commands.hpp"
#include "launch/jdks/jdk_home.hpp"
#include "launcher/files.hpp"
#include "subcommand_options.hpp"
#include "verify/batch_verifier.hpp"

namespace vm {
namespace {

namespace po = boost::program_options;

constexpr const char* verify_usage = R"(Usage: vm verify [options] PATH...

Checks the format and the types of classes without running them, and reports every bad method.
A PATH is a class file, a folder or a jar.

Options:
  -cp PATH      where to find the classes that these need; DIR/* is every jar in DIR
  -noverify     infer the types and ignore stack maps, as `vm run -noverify` does
  --jdk DIR     the JDK whose classes these use (default: one that is new enough)

Examples:
  vm verify Generated.class
  vm verify -cp 'lib/*' out app.jar

The exit status is 1 for a fault or a path that cannot be read, and 2 for a wrong command line.
A missing dependency is reported, but is not a fault.
)";

struct VerifyRequest {
  std::vector<std::string> paths;
  std::vector<std::string> class_paths;
  std::string jdk;
  bool infer = false;
  bool help = false;
};

VerifyRequest parse_verify_request(Words words) {
  VerifyRequest request;
  po::options_description known;
  auto add = known.add_options();
  add("path", po::value(&request.paths));
  add("cp,classpath,class-path", po::value(&request.class_paths));
  add("jdk", po::value(&request.jdk));
  add("noverify", po::bool_switch(&request.infer));
  add("help,h", po::bool_switch(&request.help));
  parse_subcommand_options("verify", words, known, "path");
  if (request.paths.empty() && !request.help) {
    throw OptionError("there is nothing to verify.\n    Name a class file, a folder or a jar.");
  }
  return request;
}

std::string counted(size_t count, const char* one, const char* many) {
  return vm::format("{} {}", count, count == 1 ? one : many);
}

std::string report_text(const BatchReport& report) {
  std::string text;
  for (const BatchReport::Fault& fault : report.faults) {
    text += vm::format("{}: {}: {}\n\n", printable(fault.location), fault.error, fault.message);
  }
  for (const auto& [name, users] : report.missing) {
    const std::string others = users.size() > 1 ? vm::format(" and {} more", users.size() - 1) : "";
    text += vm::format("missing: {}, needed to check {}{}\n", name, users.front(), others);
  }
  if (!report.missing.empty()) text += "Name the folders or jars that hold the missing classes with -cp.\n\n";
  return text + vm::format("{}, {}: {}, {}\n", counted(report.classes, "class", "classes"),
                           counted(report.methods, "method", "methods"),
                           counted(report.faults.size(), "fault", "faults"),
                           counted(report.missing.size(), "missing class", "missing classes"));
}

}  // namespace

int verify_command(Words words) {
  const VerifyRequest request = parse_verify_request(words);
  if (request.help) {
    std::fputs(verify_usage, stdout);
    return 0;
  }
  std::optional<BatchVerifier> verifier;
  std::vector<std::string> unread;
  const auto read_subjects = [&](const Jdk& jdk) {
    verifier.emplace(jdk, request.infer ? VerifyMode::inference : VerifyMode::by_version);
    unread.clear();
    for (const std::string& path : request.paths) {
      try {
        verifier->add_subjects(path);
      } catch (const std::runtime_error& error) {
        unread.push_back(printable(error.what()));
      }
    }
  };
  const Jdk usual = find_jdk(request.jdk);
  read_subjects(usual);
  if (const auto needed = verifier->newest_needed(); needed && request.jdk.empty()) {
    const std::optional<Jdk> fitting = jdk_for(*needed, usual);
    if (fitting && fitting->home != usual.home) read_subjects(*fitting);
  }
  for (const std::string& message : unread) std::fprintf(stderr, "vm: %s\n", message.c_str());
  try {
    for (const std::string& paths : request.class_paths) verifier->add_class_path(expand_class_path(paths));
  } catch (const std::runtime_error& error) {
    throw CommandError(vm::format("{}.\n    Correct it, or take it out of -cp.", printable(error.what())));
  }
  const BatchReport report = verifier->run();
  std::fputs(report_text(report).c_str(), stdout);
  return unread.empty() && report.faults.empty() ? 0 : 1;
}

}  // namespace vm

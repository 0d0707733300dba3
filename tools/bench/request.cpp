#include "request.hpp"

#include <algorithm>

#include "../subcommand_options.hpp"
#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"
#include "launch/options/option_parser.hpp"

namespace vm::bench {
namespace {

namespace po = boost::program_options;

constexpr int most_runs = 10'000;

bool is_class_file(const std::string& word) { return word.ends_with(".class") && !word.starts_with('-'); }

std::pair<std::string, std::string> parse_java_option(const std::string& word) {
  const bool is_java_option = word.starts_with("-D") || word.starts_with("-X") || word.starts_with("-ea");
  return {is_java_option ? "java-option" : "", word};
}

void read_options(Request& request, Words words) {
  po::options_description known;
  auto add = known.add_options();
  add("name", po::value(&request.patterns));
  add("java-option", po::value(&request.java_options));
  add("cp,classpath,class-path", po::value(&request.class_path));
  add("jdk", po::value<std::string>()->notifier([&](auto& home) { request.own_options.push_back("--jdk=" + home); }));
  add("disable", po::value(&request.disabled));
  add("vs", po::value(&request.rivals));
  add("chart", po::value<std::string>()->notifier([&](auto& path) { request.chart = path; }));
  add("baseline", po::value<std::string>()->notifier([&](auto& path) { request.baseline = path; }));
  add("repeats", po::value(&request.repeats));
  add("warm-up", po::value(&request.warm_up));
  add("json", po::bool_switch(&request.json));
  add("list", po::bool_switch(&request.list));
  add("help,h", po::bool_switch(&request.help));
  parse_subcommand_options("bench", words, known, "name", parse_java_option);
}

void check_range(const char* option, int value, int least) {
  if (value >= least && value <= most_runs) return;
  throw OptionError(
      vm::format("{}={}: this is out of range.\n    Give a number from {} to {}.", option, value, least, most_runs));
}

void check(const Request& request) {
  check_range("--repeats", request.repeats, 1);
  check_range("--warm-up", request.warm_up, 0);
  if (!request.program.empty() && !request.patterns.empty()) {
    throw OptionError(vm::format("{} stands before the program {}.\n    Name either benchmarks or one class file.",
                                 printable(request.patterns.front()), printable(request.program)));
  }
  std::vector<std::string> vm_options = request.java_options;
  vm_options.insert(vm_options.end(), request.own_options.begin(), request.own_options.end());
  for (const std::string& name : request.disabled) vm_options.push_back("--disable=" + name);
  parse_vm_options(vm_options);
}

}  // namespace

Request parse_request(Words words) {
  Request request;
  const auto program = std::find_if(words.begin(), words.end(), is_class_file);
  if (program != words.end()) {
    request.program = *program;
    request.arguments.assign(program + 1, words.end());
  }
  read_options(request, {words.begin(), program});
  if (!request.help && !request.list) check(request);
  return request;
}

}  // namespace vm::bench

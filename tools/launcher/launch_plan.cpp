#include "launch_plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include "base/format.hpp"
#include "base/option_parser.hpp"
#include "base/word_splitting.hpp"
#include "files.hpp"
#include "jdk_choice.hpp"
#include "main_class_file.hpp"
#include "object/known_releases.hpp"

namespace vm {
namespace {

// Hands out the words before the program, replacing each @argfile with what it holds.
class WordReader {
 public:
  explicit WordReader(Words words) : words_(words.begin(), words.end()) {}

  std::optional<std::string> next() {
    while (!words_.empty()) {
      std::string word = std::move(words_.front());
      words_.pop_front();
      if (from_file_ > 0) {
        from_file_--;
        return word;
      }
      if (word.starts_with("@@")) return word.substr(1);
      if (!word.starts_with('@') || word == "@") return word;
      insert_file(word.substr(1));
    }
    return std::nullopt;
  }

  std::string value_for(std::string_view option) {
    if (auto value = next()) return std::move(*value);
    throw OptionError(format("{} needs a value.\n    Give it as the next word; see `vm run --help`.", option));
  }

  std::vector<std::string> rest() const { return {words_.begin(), words_.end()}; }

 private:
  void insert_file(const std::string& path) {
    try {
      const auto words =
          split_argument_file(read_users_file(path, "Check the path after @, or write @@ for a plain @"));
      words_.insert(words_.begin(), words.begin(), words.end());
      from_file_ = words.size();
    } catch (const CommandError& error) {
      throw OptionError(error.what());
    }
  }

  std::deque<std::string> words_;
  size_t from_file_ = 0;  // How many of the next words came from a file, where @ means nothing.
};

// What the words say, before any file is looked at.
struct LaunchRequest {
  std::vector<std::string> vm_options;
  std::optional<std::string> class_path;
  std::optional<LaunchMode> mode;
  std::string program;
};

// The value of `word` if it is the long option `name`, or its short form.
std::optional<std::string> value_of(const std::string& word, WordReader& reader, const std::string& name,
                                    std::string_view short_name) {
  if (word == name || word == short_name) return reader.value_for(word);
  if (word.starts_with(name + '=')) return word.substr(name.size() + 1);
  return std::nullopt;
}

std::optional<LaunchRequest> read_request(WordReader& reader) {
  constexpr std::string_view class_path_property = "-Djava.class.path=";
  LaunchRequest request;
  while (const auto next = reader.next()) {
    const std::string word = *next == "-classpath" ? "-cp" : *next;
    if (word == "--help" || word == "-help" || word == "-h" || word == "-?") return std::nullopt;
    if (!word.starts_with('-')) {
      request.program = word;
      break;
    }
    if (auto module = value_of(word, reader, "--module", "-m")) {
      request.mode = LaunchMode::module;
      request.program = *module;
      break;
    }
    if (word == "-jar") {
      request.mode = LaunchMode::jar;
    } else if (auto path = value_of(word, reader, "--class-path", "-cp")) {
      request.class_path = expand_class_path(*path);
    } else if (word.starts_with(class_path_property)) {
      request.class_path = word.substr(class_path_property.size());
    } else if (auto modules = value_of(word, reader, "--module-path", "-p")) {
      request.vm_options.push_back("--module-path=" + *modules);
    } else if (auto release = value_of(word, reader, "--source", "--source")) {
      request.mode = LaunchMode::source;
      request.vm_options.push_back("-Djdk.internal.javac.source=" + *release);
    } else {
      request.vm_options.push_back(vm_option_needs_value(word) ? word + '=' + reader.value_for(word) : word);
    }
  }
  return request;
}

bool is_file(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

// A word with no known ending is a class's name, unless it is the path of a file and cannot be a name alone.
bool names_class_file(const std::string& program) {
  if (program.ends_with(".class") || program.starts_with('/') || program.starts_with('.')) return true;
  return program.find_first_of("./-") != std::string::npos && is_file(program) && !is_file(program + ".class");
}

LaunchMode mode_for(const std::string& program) {
  if (program.ends_with(".jar")) return LaunchMode::jar;
  return program.ends_with(".java") ? LaunchMode::source : LaunchMode::main_class;
}

Jdk plan_class_file(LaunchPlan& plan, std::optional<std::string>& class_path, const Options& chosen) {
  MainClassFile file = read_main_class_file(plan.what, chosen);
  plan.what = std::move(file.class_name);
  plan.class_bytes = std::move(file.bytes);
  class_path = class_path && !class_path->empty() ? file.root + ':' + *class_path : file.root;
  return file.jdk;
}

void plan_source_file(LaunchPlan& plan, int release) {
  plan.arguments.insert(plan.arguments.begin(), plan.what);
  plan.what = known::source_launcher.in(release);
  plan.vm_options.emplace_back("--add-modules=ALL-DEFAULT");
}

void add_launcher_properties(LaunchPlan& plan) {
  std::string command = plan.what;
  for (const std::string& argument : plan.arguments) command += ' ' + argument;
  plan.vm_options.push_back("-Djava.class.path=" + plan.class_path);
  plan.vm_options.push_back("-Dsun.java.command=" + command);
  plan.vm_options.emplace_back("-Dsun.java.launcher=SUN_STANDARD");
}

}  // namespace

std::optional<LaunchPlan> plan_launch(Words words) {
  WordReader reader(words);
  std::optional<LaunchRequest> request = read_request(reader);
  if (!request) return std::nullopt;
  // The VM parses these again, but a wrong command line must be told before a wrong file.
  const Options chosen = parse_vm_options(request->vm_options);
  if (request->program.empty()) {
    throw OptionError("there is no program to run.\n    Name a class or a file, as in `vm run Hello.class`.");
  }

  LaunchPlan plan;
  plan.vm_options = std::move(request->vm_options);
  plan.stack_size = chosen.stack_size;
  plan.mode = request->mode.value_or(mode_for(request->program));
  plan.what = request->program;
  plan.arguments = reader.rest();

  std::optional<std::string>& class_path = request->class_path;
  if (const char* variable = std::getenv("CLASSPATH"); !class_path && variable != nullptr) {
    class_path = expand_class_path(variable);
  }
  std::optional<Jdk> jdk;
  switch (plan.mode) {
    case LaunchMode::main_class:
      if (names_class_file(plan.what)) jdk = plan_class_file(plan, class_path, chosen);
      break;
    case LaunchMode::jar:
      require_users_file(plan.what, "Check the path of the jar");
      class_path = plan.what;
      break;
    case LaunchMode::module:
      plan.vm_options.push_back("-Djdk.module.main=" + plan.what.substr(0, plan.what.find('/')));
      break;
    case LaunchMode::source: require_users_file(plan.what, "Check the path of the source file"); break;
  }
  // As with `java`, an empty class path is the working folder, unless the program is a module.
  plan.class_path = class_path.value_or("");
  if (plan.mode == LaunchMode::main_class) std::replace(plan.what.begin(), plan.what.end(), '/', '.');
  if (!jdk) jdk = choose_jdk(chosen, release_needed_by(plan, chosen), plan.what);
  if (jdk->home != chosen.jdk) plan.vm_options.push_back("-Djava.home=" + jdk->home);
  if (plan.mode == LaunchMode::source) plan_source_file(plan, jdk->release);
  add_launcher_properties(plan);
  return plan;
}

}  // namespace vm

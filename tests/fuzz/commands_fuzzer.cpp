// Reads the input as a command line, an argument file, JAVA_TOOL_OPTIONS, a manifest, and a script for a debugger that
// is stopped in Stopped.run.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "../../tools/launcher/launch_plan.hpp"
#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/text/word_splitting.hpp"
#include "classfile/jar/manifest.hpp"
#include "debug/debugger.hpp"
#include "fuzzed_vm.hpp"
#include "launch/options/option_parser.hpp"

namespace vm::test {
namespace {

template <typename Action>
void allow_refusal(Action action) {
  try {
    action();
  } catch (const OptionError&) {
  } catch (const CommandError&) {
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

class CurrentDebugger final : public BytecodeClosure {
 public:
  void trace(const Step& step) override {
    pass([&] {
      if (step.number >= debugger->next_wanted_step()) debugger->trace(step);
    });
  }
  bool wants_exceptions() const override { return true; }
  void trace_exception(const ExceptionEvent& event) override {
    pass([&] { debugger->trace_exception(event); });
  }

  std::optional<debugger::Debugger> debugger;

 private:
  template <typename Action>
  void pass(Action action) {
    try {
      if (debugger) action();
    } catch (const StopRun&) {
      debugger.reset();
    }
  }
};

// Going back would start this process again.
std::string without_going_back(std::string_view bytes) {
  std::istringstream lines(as_utf8(bytes));
  std::string script = "\n";
  for (std::string line; std::getline(lines, line);) {
    std::string command;
    std::istringstream(line) >> command;
    if (command != "back" && command != "goto" && command != "g") script += line + '\n';
  }
  return script;
}

void debug(const std::string& script) {
  static auto* const closure = new CurrentDebugger();
  static JNIEnv* const env = [] {
    JNIEnv* booted = boot_fuzzed_vm({"-Xint", "--trace-scope=app"});
    BytecodeTracer::set_closure(closure);
    return booted;
  }();
  static jclass program = env->FindClass("Stopped");
  static jmethodID run = env->GetStaticMethodID(program, "run", "()V");
  static const int file = memfd_create("script", 0);
  guarantee(ftruncate(file, 0) == 0 && pwrite(file, script.data(), script.size(), 0) == std::ssize(script),
            "the script cannot be written");

  TraceOptions wishes;
  wishes.commands = format("/proc/self/fd/{}", file);
  BytecodeTracer::between_steps([&](uint64_t steps) { wishes.stop_at = steps + 50; });
  closure->debugger.emplace(wishes, nullptr);
  env->CallStaticVoidMethod(program, run);
  guarantee(!env->ExceptionCheck(), "the debugger has made the program fail");
  closure->debugger.reset();
}

}  // namespace
}  // namespace vm::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  vm::test::allow_refusal([&] { vm::test::parse_words(vm::split_argument_file(text)); });
  vm::test::allow_refusal([&] { vm::split_variable("JAVA_TOOL_OPTIONS", text); });
  vm::manifest_class_path(text);
  vm::test::debug(vm::test::without_going_back(text));
  return 0;
}

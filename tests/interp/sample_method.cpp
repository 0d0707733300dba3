#include "sample_method.hpp"

#include <memory>
#include <sstream>

#include "arch/icache.hpp"
#include "base/format.hpp"
#include "base/settings/settings.hpp"
#include "classfile/class_builder.hpp"
#include "codegen/code_cache.hpp"
#include "interp/interpreter.hpp"
#include "interp/translator/translator.hpp"
#include "loader/default_jdk.hpp"
#include "loader/defining.hpp"
#include "loader/linking.hpp"
#include "loader/loader.hpp"
#include "object/known_releases.hpp"
#include "object/metadata.hpp"
#include "runtime/runtime.hpp"

namespace vm::test {
namespace {

Options sample_options() {
  Options options = for_default_jdk();
  options.use_stack_maps = false;
  return options;
}

struct InterpreterAlone {
  InterpreterAlone() {
    Thread::create(megabyte)->attach();
    loader.load_first_classes();
  }

  Settings settings{sample_options()};
  CodeCache code_cache{std::make_unique<ICache>(), 0};
  Metadata metadata;
  Heap heap;
  Runtime runtime{heap};
  Loader loader{metadata, runtime.events};
  Interpreter interpreter{metadata, runtime};
  int samples = 0;
};

}  // namespace

// All the classes go to the boot loader, so each has a number after its name.
Method& define_method(const std::string& descriptor, const std::string& code, const std::string& helper) {
  static auto* const parts = new InterpreterAlone();
  const std::string name = format("Sample{}", ++parts->samples);
  const auto renamed = [&](std::string text) {
    constexpr std::string_view written = "Sample";
    for (size_t place = 0; (place = text.find(written, place)) != std::string::npos; place += name.size())
      text.replace(place, written.size(), name);
    return text;
  };
  ClassBuilder sample;
  sample.name = name;
  sample.fields = {{"count", "I"}, {"next", renamed("LSample;")}};
  sample.methods = {{.descriptor = renamed(descriptor), .max_stack = 6, .code = renamed(code)},
                    {"count", "()I", AccessFlags::final_, 1, 1, renamed("aload_0; getfield Sample.count:I; ireturn")}};
  if (!helper.empty())
    sample.methods.push_back({.name = "helper", .descriptor = renamed(descriptor), .code = renamed(helper)});
  Klass* klass = define_class(LoaderData::boot(), {sample.bytes()});
  initialize_class(klass);
  return klass->methods()[0];
}

std::string listing_of(Method& method, const TranslationMode& mode) {
  std::istringstream lines(listing(translate(method, mode)));
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (line == "0:") continue;
    text += line.starts_with("  ") ? line.substr(2) + "; " : line + ' ';
  }
  return text.substr(0, text.size() - 2);
}

}  // namespace vm::test

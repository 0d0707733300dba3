#include "debug/values/code_views.hpp"

#include <unordered_set>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/loaded_classes.hpp"

namespace vm::debugger {
namespace {

const Method& loaded_method_named(const MethodName& name) {
  const Method* found = nullptr;
  for_each_loaded_class([&](Klass& klass) {
    if (found != nullptr || klass.name().view() != name.holder) return;
    klass.for_each_body([&](const Method& body) {
      if (has_name(body, name) && body.version().number() == name.version) found = &body;
    });
  });
  if (found != nullptr) return *found;
  throw BadCommand(format("no class that is loaded has the method {}.",
                          escaped(format("{}.{}{}", name.holder, name.name, name.descriptor))));
}

}  // namespace

std::vector<InstructionView> view_instructions(const AskInstructions& question) {
  const Method& method = loaded_method_named(question.method);
  const ClassFile& file = method.file();
  const Code& code = method.code();
  const SourceMap sources(file);
  std::vector<InstructionView> views;
  for (uint32_t bci = 0; bci < code.bytes.size(); bci = code.at(bci).next_bci()) {
    InstructionView& view = views.emplace_back();
    view.bci = bci;
    view.text = instruction_text(file, code.at(bci));
    for (uint32_t i = bci, end = code.at(bci).next_bci(); i < end; i++)
      view.bytes += format("{}{:02x}", i == bci ? "" : " ", code.bytes[i]);
    view.source = sources.translate(method.line_number_at(static_cast<int>(bci)));
  }
  return views;
}

std::vector<LoadedClass> view_classes() {
  std::vector<LoadedClass> classes;
  for_each_loaded_class([&](Klass& klass) {
    if (!klass.is_hidden()) classes.push_back({std::string(klass.name().view()), klass.is_from_jdk()});
  });
  return classes;
}

std::vector<std::string> view_class_files(const AskClassFiles& question) {
  const std::unordered_set<std::string_view> wanted(question.names.begin(), question.names.end());
  std::vector<std::string> files;
  for_each_loaded_class([&](Klass& klass) {
    if (wanted.contains(klass.name().view())) files.emplace_back(klass.file().bytes.begin(), klass.file().bytes.end());
  });
  return files;
}

}  // namespace vm::debugger

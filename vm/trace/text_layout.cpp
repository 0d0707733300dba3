// The trace for people, and for the scripts that parse HotSpot's.
#include <charconv>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "trace/names.hpp"
#include "trace/trace_layout.hpp"

namespace vm {
namespace {

std::string jni_type(std::string_view descriptor) {
  const BasicType type = basic_type_of(descriptor[0]);
  return type == BasicType::void_ ? "void" : format("j{}", java_name(type));
}

class TextLayout final : public TraceLayout {
 public:
  explicit TextLayout(OutputFile& file) : file_(file) {}

  std::string method_text(const Method& method) const override {
    std::string parameters;
    const std::string_view result = method.signature().for_each_parameter(
        [&](std::string_view parameter) { parameters += (parameters.empty() ? "" : ", ") + jni_type(parameter); });
    return format("{} {} {}({})", method.flags().is_static() ? "static" : "virtual", jni_type(result),
                  escaped(dotted_name(method)), parameters);
  }

  std::string instruction_text(const Method& method, uint32_t bci) const override {
    return format("  {:4}  {}", bci, vm::instruction_text(method.holder()->file(), method.code().at(bci)));
  }

  void write(const TraceEntry& entry) override {
    if (entry.method != method_ || entry.thread != thread_) write_header(entry);
    file_.write(prefix_);
    write_step_number(entry.number);
    file_.write(*entry.instruction);
    file_.end_line();
  }

 private:
  void write_header(const TraceEntry& entry) {
    if (entry.thread != thread_) prefix_ = format("[{}] ", entry.thread);
    method_ = entry.method;
    thread_ = entry.thread;
    file_.write("\n");
    file_.write(prefix_);
    file_.write(*method_);
    file_.write("\n");
  }

  void write_step_number(uint64_t number) {
    constexpr ptrdiff_t width = 8;
    char text[width + 20] = "        ";
    const char* end = std::to_chars(text + width, std::end(text), number).ptr;
    file_.write({std::min<const char*>(text + width, end - width), end});
  }

  OutputFile& file_;
  const std::string* method_ = nullptr;
  uint32_t thread_ = 0;
  std::string prefix_;
};

}  // namespace

std::unique_ptr<TraceLayout> make_text_layout(OutputFile& file) { return std::make_unique<TextLayout>(file); }

}  // namespace vm

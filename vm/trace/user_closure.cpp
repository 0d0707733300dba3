// --trace-closure: the VM's side of include/codelet/closure.h.
#include <codelet/closure.h>
#include <dlfcn.h>

#include <deque>
#include <optional>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "classfile/instruction_text.hpp"
#include "trace/analyses.hpp"
#include "trace/names.hpp"
#include "trace/output_file.hpp"
#include "trace/per_method.hpp"
#include "trace/tracing.hpp"
#include "trace/value_text.hpp"

namespace vm {
namespace {

// Copies all that it shows, since the class may be unloaded.
struct PublicMethod {
  explicit PublicMethod(const Method& method)
      : class_name(escaped(method.holder()->external_name())),
        name(escaped(method.name().view())),
        descriptor(escaped(method.descriptor().view())),
        file(escaped(file_name(method))),
        code(method.code().bytes.begin(), method.code().bytes.end()),
        lines(code.size(), -1),
        instructions(code.size()) {
    for (uint32_t bci = 0; bci < code.size(); bci = method.code().at(bci).next_bci()) {
      lines[bci] = method.line_number_at(static_cast<int>(bci));
    }
    view = {class_name.c_str(), name.c_str(), descriptor.c_str(), file.c_str(), static_cast<uint32_t>(code.size()),
            code.data(),        lines.data()};
  }

  std::string class_name, name, descriptor, file;
  std::vector<uint8_t> code;
  std::vector<int32_t> lines;
  std::vector<std::string> instructions;
  codelet_method view{};
};

struct PublicValue {
  explicit PublicValue(const TypedValue& value)
      : name(value.name ? escaped(value.name.view()) : ""),
        text(value_text(value)),
        view{descriptor_letter(value.type), value.local, name.c_str(), 0, 0, text.c_str()} {
    if (value.type == TypedValue::return_address) view.type = 'R';
    switch (value.type) {
      case BasicType::float_: view.real = from_slot<float>(value.bits); break;
      case BasicType::double_: view.real = from_slot<double>(value.bits); break;
      case BasicType::long_: view.integer = from_slot<int64_t>(value.bits); break;
      case BasicType::reference:
        view.integer =
            value.ref() == Ref::null ? 0 : static_cast<int64_t>(Tracing::get().object_ids().id_of(value.ref()));
        break;
      default: view.integer = from_slot<int32_t>(value.bits);
    }
  }

  std::string name, text;
  codelet_value view;
};

struct PublicStep : codelet_step {
  template <std::vector<TypedValue> FrameValues::*which>
  static const codelet_value* value_at(const codelet_step* step, uint32_t index) {
    const auto& self = static_cast<const PublicStep&>(*step);
    if (!self.values) self.values = values_of(self.frame);
    const std::vector<TypedValue>& list = *self.values.*which;
    return index < list.size() ? &self.given.emplace_back(list[index]).view : nullptr;
  }

  const Frame& frame;
  std::deque<PublicValue>& given;
  mutable std::optional<FrameValues> values = {};
};

const codelet_closure& load_definition(const std::string& path) {
  // Without a slash, dlopen would search the system's libraries and not the working folder.
  void* library = dlopen((path.find('/') == std::string::npos ? "./" + path : path).c_str(), RTLD_NOW);
  if (library == nullptr) {
    throw std::runtime_error(format(
        "cannot load the closure {}.\n    Give the path of a library built with -shared -fPIC.", printable(dlerror())));
  }
  const auto* definition = static_cast<const codelet_closure*>(dlsym(library, "codelet_closure_definition"));
  if (definition != nullptr && definition->version != CODELET_CLOSURE_VERSION) {
    throw std::runtime_error(
        format("the closure {} was built for version {} of the interface, but this VM has version {}.\n    Build it "
               "again with this VM's codelet/closure.h.",
               printable(path), definition->version, CODELET_CLOSURE_VERSION));
  }
  if (definition == nullptr || definition->step == nullptr) {
    throw std::runtime_error(
        format("{} is not a closure: it has no codelet_closure_definition with a step function.\n    Define one, as "
               "codelet/closure.h describes.",
               printable(path)));
  }
  return *definition;
}

class UserClosure final : public Analysis {
 public:
  UserClosure(const std::string& path, std::string arguments)
      : name_(printable(path)), arguments_(std::move(arguments)), definition_(load_definition(path)) {
    if (const char* reason = definition_.start == nullptr ? nullptr : definition_.start(arguments_.c_str())) {
      throw std::runtime_error(format("the closure {} cannot start: {}", name_, printable(reason)));
    }
  }

  void trace(const Step& step) override {
    PublicMethod& method = *methods_.get(step.method(), [&] { return std::make_unique<PublicMethod>(step.method()); });
    std::string& instruction = method.instructions[step.bci];
    if (instruction.empty()) instruction = instruction_text(step.method().file(), step.instruction());
    const PublicStep shown{{step.number, step.thread, step.bci, &method.view, instruction.c_str(),
                            PublicStep::value_at<&FrameValues::stack>, PublicStep::value_at<&FrameValues::locals>},
                           step.frame,
                           values_};
    definition_.step(&shown);
    values_.clear();
  }

  void finish(const Ending& ending) override {
    if (const char* reason = definition_.finish == nullptr ? nullptr : definition_.finish(ending.steps)) {
      throw OutputError(format("the closure {} failed: {}", name_, printable(reason)), false);
    }
  }

 private:
  std::string name_;
  std::string arguments_;  // The closure may keep the pointer.
  const codelet_closure& definition_;
  PerMethod<std::unique_ptr<PublicMethod>> methods_;
  std::deque<PublicValue> values_;
};

}  // namespace

std::unique_ptr<Analysis> make_user_closure(const std::string& library_and_arguments) {
  ClosureParts parts = closure_parts(library_and_arguments);
  return std::make_unique<UserClosure>(parts.library, std::move(parts.arguments));
}

}  // namespace vm

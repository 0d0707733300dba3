#include "replay/explore/switch_text.hpp"

#include <optional>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "interp/access_watch.hpp"
#include "object/klass.hpp"
#include "object/known_library.hpp"
#include "runtime/frame_names.hpp"
#include "runtime/frames.hpp"

namespace vm::explore {
namespace {

// "ArrayList.size"
std::string member_text(Symbol holder, Symbol name) {
  const std::string_view path = holder.view();
  return escaped(format("{}.{}", path.substr(path.rfind('/') + 1), name.view()));
}

std::string line_of(const Frame& frame) { return format("\nat {}", frame_text(*frame.method, frame.bci())); }

struct Whereabouts {
  std::optional<Frame> top;
  std::optional<Frame> entry;        // The library's method that the application has called.
  std::optional<Frame> application;  // The newest of its frames.
};

Whereabouts find_whereabouts() {
  Whereabouts found;
  for (FrameIterator frame; !frame.done() && !found.application; frame.next()) {
    if (!found.top) found.top = *frame;
    if (frame->method->is_hidden()) continue;
    (frame->method->holder()->is_from_jdk() ? found.entry : found.application) = *frame;
  }
  return found;
}

std::string access_text(const Frame& frame) {
  if (begins_application_initializer(*frame.method, frame.bci())) return "runs the static initialiser";
  const Instruction instruction = frame.method->code().at(frame.bci());
  const ConstantPool& pool = frame.method->pool();
  const auto member = [&] {
    const uint16_t index = instruction.pool_index();
    return member_text(pool.class_name(pool.class_index(index)), pool.name_and_type(index).name);
  };
  switch (instruction.kind()) {
    case BytecodeKind::field_load: return "reads " + member();
    case BytecodeKind::field_store: return "writes " + member();
    case BytecodeKind::array_load: return "reads an element";
    case BytecodeKind::array_store: return "writes an element";
    case BytecodeKind::invoke: return "calls " + member();
    default: return "takes a lock";
  }
}

// Without a frame of the application, the first outside the machinery of waiting says most.
std::optional<Frame> first_caller_of_wait() {
  for (FrameIterator frame; !frame.done(); frame.next()) {
    const Klass& holder = *frame->method->holder();
    const bool is_machinery = holder.package() == "java/util/concurrent/locks" || holder.name() == "java/lang/Object" ||
                              frame->method->name().view().ends_with("anagedBlock");
    if (frame->has_bci() && !is_machinery) return *frame;
  }
  return std::nullopt;
}

}  // namespace

std::string preemption_text() {
  const auto [top, entry, application] = find_whereabouts();
  std::string text = "is preempted before it " + access_text(*top) + line_of(*top);
  if (entry && entry->slots != top->slots) text += line_of(*entry);
  if (application && application->slots != top->slots) text += line_of(*application);
  return text;
}

std::string stop_text(std::string_view verb) {
  const auto [top, entry, application] = find_whereabouts();
  std::string text(verb);
  if (application && entry) text += " in " + member_text(entry->method->holder()->name(), entry->method->name());
  if (const std::optional<Frame> shown = application ? application : first_caller_of_wait()) text += line_of(*shown);
  return text;
}

std::string quoted_thread_name() {
  const HandleScope scope;
  const std::string name = current_thread_name();
  if (name.empty()) return format("#{}", Thread::current().java_object().get<int64_t>(known::thread_id));
  return format("\"{}\"", escaped(name));
}

}  // namespace vm::explore

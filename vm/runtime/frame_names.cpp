#include "runtime/frame_names.hpp"

#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "classfile/instruction_text.hpp"
#include "object/known.hpp"
#include "object/method_globs.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"

namespace vm {

std::string file_name(const Method& method) {
  const Symbol name = source_file(method.file());
  return name ? std::string(name.view()) : "";
}

std::string source_position(const Method& method, uint32_t bci) {
  if (method.flags().is_native()) return "Native Method";
  const std::string file = file_name(method);
  const std::string shown = file.empty() ? "Unknown Source" : escaped(file);
  const int line = method.line_number_at(static_cast<int>(bci));
  return line < 0 ? shown : format("{}:{}", shown, line);
}

std::string frame_text(const Method& method, uint32_t bci) {
  return format("{}({})", escaped(dotted_name(method)), source_position(method, bci));
}

std::string current_thread_name() {
  const Handle thread(Thread::current().acting_object());
  const Handle name = thread ? thread.get_ref(known::thread_name) : Handle();
  return name ? string_text(name) : "main";
}

}  // namespace vm

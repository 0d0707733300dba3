// java.lang.Throwable, StackTraceElement and NullPointerException.
#include "classfile/null_message.hpp"
#include "jdk/entry.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/java_values.hpp"
#include "jdk/reflect/reflection.hpp"
#include "loader/dynamic_linking.hpp"
#include "loader/modules.hpp"
#include "object/known_reflection.hpp"

namespace vm {
namespace {

void fill_element(Handle element, BacktraceEntry entry) {
  Klass* holder = entry.method->holder();
  element.set_ref(known::element_class_object, holder->mirror());
  element.set_ref(known::element_class_name, name_string_of(holder));
  element.set_ref(known::element_method_name, intern_string(entry.method->name().view()));
  element.set_ref(known::element_file_name, interned_or_null(source_file(holder->file())));
  element.set<int32_t>(known::element_line_number, entry.method->line_number_at(entry.bci));
  element.set_ref(known::element_module_name, interned_or_null(module_name_of(holder)));
  element.set_ref(known::element_module_version, interned_or_null(module_version_of(holder)));
  if (const Handle loader = holder->loader().loader_object()) {
    element.set_ref(known::element_loader_name, loader.get_ref(known::loader_name));
  }
}

void fill_elements(Handle elements, Handle throwable) {
  if (elements.length() == 0) return;
  // Another thread may replace the record, which is what keeps the methods alive.
  [[maybe_unused]] const Handle record = throwable.get_ref(known::throwable_backtrace);
  const std::vector<BacktraceEntry> entries = read_backtrace(throwable);
  if (entries.size() != static_cast<size_t>(elements.length())) throw_new(known::IndexOutOfBoundsException);
  for (size_t i = 0; i < entries.size(); i++) {
    const HandleScope scope;
    fill_element(require_non_null(elements.element(i)), entries[i]);
  }
}

Handle helpful_message(Handle exception) {
  const std::vector<BacktraceEntry> entries = read_backtrace(exception);
  if (entries.empty() || !backtrace_starts_at_raiser(exception)) return {};
  const auto [method, bci] = entries.front();
  if (method->flags().is_native() || bci < 0) return {};
  const std::optional<std::string> message = null_pointer_message(method->holder()->file(), method->info(), bci);
  return message ? new_string(*message) : Handle();
}

}  // namespace

Handle new_stack_trace(std::span<const BacktraceEntry> entries) {
  return new_array_from(known::StackTraceElement, entries, [](BacktraceEntry entry) {
    const Handle element = new_blank(known::StackTraceElement);
    fill_element(element, entry);
    return element;
  });
}

extern "C" {

JNIEXPORT void JVM_FillInStackTrace(JNIEnv*, jobject throwable) {
  in_vm([&] { fill_in_backtrace(handle_of(throwable)); });
}

JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv*, jobjectArray elements, jobject throwable) {
  in_vm([&] { fill_elements(require_non_null(handle_of(elements)), require_non_null(handle_of(throwable))); });
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv*, jobject element, jobject frame_info) {
  in_vm([&] {
    const Handle info = require_non_null(handle_of(frame_info));
    Method* method = method_of_member_name(info.get_ref(known::frame_info_member_name));
    if (method == nullptr) throw_new(known::InternalError, "this StackFrameInfo describes no frame");
    fill_element(handle_of(element), {method, info.get<int32_t>(known::frame_info_bci)});
  });
}

JNIEXPORT jobject JVM_GetExtendedNPEMessage(JNIEnv*, jthrowable exception) {
  return in_vm([&] { return helpful_message(handle_of(exception)); });
}

}  // extern "C"
}  // namespace vm

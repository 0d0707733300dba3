// java.lang.Throwable, StackTraceElement and NullPointerException.
#include "base/settings/options.hpp"
#include "classfile/null_message.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/objects/instantiation.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/java_values.hpp"
#include "jdk/stacks/stack_traces.hpp"
#include "loader/modules.hpp"
#include "object/known_reflection.hpp"
#include "runtime/recent_strings.hpp"

namespace vm {
namespace {

Handle recently_interned(Symbol text) {
  return text ? recent_string(StringKey::of_interned(text), [&] { return intern_string(text.view()); }) : Handle();
}

void fill_element(Handle element, const BacktraceEntry& entry) {
  Klass* holder = entry.method->holder();
  element.set_ref(known::element_class_object, holder->mirror());
  element.set_ref(known::element_class_name, name_string_of(holder));
  element.set_ref(known::element_method_name, recently_interned(entry.method->name()));
  element.set_ref(known::element_file_name, recently_interned(source_file(entry.method->file())));
  element.set<int32_t>(known::element_line_number, entry.line_number());
  element.set_ref(known::element_module_name, recently_interned(module_name_of(holder)));
  element.set_ref(known::element_module_version, recently_interned(module_version_of(holder)));
  if (const Handle loader = holder->loader().loader_object()) {
    element.set_ref(known::element_loader_name, loader.get_ref(known::loader_name));
  }
}

// The backtrace keeps the methods alive.
void fill_elements(Handle elements, Handle backtrace) {
  if (require_non_null(elements).length() == 0) return;
  const std::vector<BacktraceEntry> entries = entries_of_backtrace(backtrace);
  if (entries.size() != static_cast<size_t>(elements.length())) throw_new(known::IndexOutOfBoundsException);
  for (size_t i = 0; i < entries.size(); i++) {
    const HandleScope scope;
    fill_element(require_non_null(elements.element(i)), entries[i]);
  }
}

void fill_elements_of_throwable(Handle elements, Handle throwable) {
  fill_elements(elements, require_non_null(throwable).get_ref(known::throwable_backtrace));
}

constexpr Builtin stack_trace_table[] = {
    {"java/lang/StackTraceElement", "initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
     builtin<fill_elements_of_throwable>},
    {"java/lang/StackTraceElement", "initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V",
     builtin<fill_elements>},
};

Handle helpful_message(Handle exception) {
  const std::vector<BacktraceEntry> entries = read_backtrace(exception);
  if (entries.empty() || !backtrace_starts_at_raiser(exception)) return {};
  const Method* method = entries.front().method;
  const int bci = entries.front().bci;
  if (method->flags().is_native() || bci < 0) return {};
  return recent_string(StringKey::of_null_message(method, bci), [&] {
    const std::optional<std::string> message = null_pointer_message(method->file(), method->info(), bci);
    return message ? new_string(*message) : Handle();
  });
}

}  // namespace

std::span<const Builtin> stack_trace_builtins() { return stack_trace_table; }

Handle new_stack_trace(std::span<const BacktraceEntry> entries) {
  return new_array_from(known::StackTraceElement, entries, [](const BacktraceEntry& entry) {
    const Handle element = new_blank(known::StackTraceElement);
    fill_element(element, entry);
    return element;
  });
}

extern "C" {

JNIEXPORT void JVM_FillInStackTrace(JNIEnv*, jobject throwable) {
  in_vm([&] { fill_in_backtrace(handle_of(throwable)); });
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv*, jobject element, jobject frame_info) {
  in_vm([&] {
    const Handle info = require_non_null(handle_of(frame_info));
    fill_element(handle_of(element),
                 BacktraceEntry::in_version(*method_of_frame_info(info), info.get<uint32_t>(known::frame_info_version),
                                            info.get<int32_t>(known::frame_info_bci)));
  });
}

JNIEXPORT jobject JVM_GetExtendedNPEMessage(JNIEnv*, jthrowable exception) {
  return in_vm([&] { return options().explains_null_pointers ? helpful_message(handle_of(exception)) : Handle(); });
}

}  // extern "C"
}  // namespace vm

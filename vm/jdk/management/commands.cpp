// The DiagnosticCommand bean, and HotSpotDiagnosticMXBean.dumpHeap.
#include "jdk/management/commands.hpp"

#include <algorithm>
#include <vector>

#include "base/format.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/management/tools.hpp"
#include "jdk/system/platform_strings.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

jobject command_names(JNIEnv* env) {
  std::vector<std::string> names;
  in_vm([&] {
    for (const CommandDescription* command : Tools::get().bean_commands()) names.emplace_back(command->name);
  });
  return env->ExceptionCheck() ? nullptr : new_platform_strings(*env, names);
}

const CommandDescription& bean_command_called(Handle name) {
  const std::string text = string_text(require_non_null(name));
  for (const CommandDescription* command : Tools::get().bean_commands()) {
    if (text == command->name) return *command;
  }
  throw_new(known::IllegalArgumentException, format("there is no diagnostic command {}", text));
}

void describe_commands(JNIEnv*, jobjectArray names, CommandRecord* records) {
  in_vm([&] {
    const Handle array = require_non_null(handle_of(names));
    std::fill_n(records, array.length(), CommandRecord{});
    for (int32_t i = 0; i < array.length(); i++) {
      const CommandDescription& command = bean_command_called(array.element(i));
      records[i] = {.name = command.name,
                    .description = command.description,
                    .impact = command.impact,
                    .permission_class = command.permission.class_name,
                    .permission_name = command.permission.name,
                    .permission_action = command.permission.action,
                    .parameter_count = static_cast<jint>(command.parameters.size()),
                    .is_enabled = JNI_TRUE};
    }
  });
}

// The first updates of JDK 17 pass no count. It is always that of the command's record.
void describe_parameters(JNIEnv*, jstring name, ParameterRecord* records, jint /*count*/) {
  in_vm([&] {
    jint position = 0;
    for (const CommandParameter& parameter : bean_command_called(handle_of(name)).parameters) {
      const bool is_option = parameter.form == CommandParameter::Form::option;
      *records++ = {.name = parameter.name,
                    .description = parameter.description,
                    .type = parameter.type_name(),
                    .default_value = parameter.default_value,
                    .is_required = parameter.form == CommandParameter::Form::required,
                    .is_option = is_option,
                    .is_repeatable = JNI_FALSE,
                    .position = is_option ? -1 : position++};
    }
  });
}

jobject execute_for_library(JNIEnv*, jstring line) {
  return in_vm([&] { return execute_bean_command(Handle(), handle_of(line)); });
}

// The set of commands never changes, so there is nothing to tell.
void enable_command_notices(JNIEnv*, jboolean /*on*/) {}

// As the library encodes a file's name.
std::string platform_bytes(JNIEnv& env, jstring text) {
  const Natives& natives = ClassLibrary::get().natives;
  const auto encode = reinterpret_cast<const char* (*)(JNIEnv*, jstring, jboolean*)>(
      natives.find_in_libjava("JNU_GetStringPlatformChars"));
  const auto release = reinterpret_cast<void (*)(JNIEnv*, jstring, const char*)>(
      natives.find_in_libjava("JNU_ReleaseStringPlatformChars"));
  const char* bytes = encode(&env, text, nullptr);
  if (bytes == nullptr) return "";
  std::string copy = in_vm([&] { return std::string(bytes); });
  release(&env, text, bytes);
  return copy;
}

// A recording sees the exception only if it is made through JNI.
jint dump_heap_for_bean(JNIEnv* env, jstring file, jboolean only_live) {
  in_vm([&] { require_non_null(handle_of(file)); });
  const std::string path = env->ExceptionCheck() ? "" : platform_bytes(*env, file);
  if (env->ExceptionCheck()) return JNI_ERR;
  const std::string failure = in_vm([&] { return Tools::get().dump_heap_to(path, only_live != 0); });
  if (jclass error = failure.empty() ? nullptr : env->FindClass("java/io/IOException")) {
    env->ThrowNew(error, failure.c_str());
  }
  return env->ExceptionCheck() ? JNI_ERR : JNI_OK;
}

}  // namespace

Handle execute_bean_command(Handle /*bean*/, Handle line) {
  return new_string(Tools::get().run_bean_command(string_text(require_non_null(line))));
}

void add_command_functions(ManagementTable& table) {
  table.dump_heap = dump_heap_for_bean;
  table.commands = command_names;
  table.command_info = describe_commands;
  table.command_arguments = describe_parameters;
  table.execute_command = execute_for_library;
  table.enable_command_notices = enable_command_notices;
}

}  // namespace vm

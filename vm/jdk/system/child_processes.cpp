#include "jdk/system/child_processes.hpp"

#include <jni.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "base/jdk_files/jdk_library.hpp"
#include "base/jdk_files/vm_library.hpp"
#include "base/settings/options.hpp"
#include "base/text/word_splitting.hpp"

namespace vm {
namespace {

constexpr const char* starter_symbol = "Java_java_lang_ProcessImpl_forkAndExec";
constexpr const char* other_vm_variable = "JDK_ALTERNATE_VM";

// The dot tells it from a value that the user has set.
std::string own_choice_of_vm() { return vm_library().parent_path() / "."; }

// The library hands over lists of texts as blocks, in which each text ends with a zero.
std::vector<std::string> texts_in_block(JNIEnv& env, jbyteArray block) {
  std::string bytes(env.GetArrayLength(block), '\0');
  env.GetByteArrayRegion(block, 0, static_cast<jsize>(bytes.size()), reinterpret_cast<jbyte*>(bytes.data()));
  std::vector<std::string> texts = split_at(bytes, '\0');
  texts.pop_back();
  return texts;
}

jbyteArray block_of_texts(JNIEnv& env, const std::vector<std::string>& texts) {
  std::string bytes;
  for (const std::string& text : texts) bytes += text + '\0';
  const auto size = static_cast<jsize>(bytes.size());
  jbyteArray block = env.NewByteArray(size);
  if (block != nullptr) env.SetByteArrayRegion(block, 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return block;
}

// Directly, through a program such as `env` or `timeout`, or in a shell's command, as Surefire does.
bool starts_tool_of_java_home(const std::vector<std::string>& command) {
  const std::string tools = options().jdk + "/bin/";
  const bool has_script = std::ranges::count(command, "-c") != 0;
  return std::ranges::any_of(command, [&](const std::string& word) {
    return word.starts_with(tools) || (has_script && word.find(tools) != std::string::npos);
  });
}

std::vector<std::string> own_environment() {
  std::vector<std::string> variables;
  for (char** each = environ; *each != nullptr; each++) variables.emplace_back(*each);
  return variables;
}

// A null `environment` stands for this process's.
jint start_process(JNIEnv* env, jobject process, jint mode, jbyteArray helper, jbyteArray program, jbyteArray arguments,
                   jint argument_count, jbyteArray environment, jint variable_count, jbyteArray folder,
                   jintArray descriptors, jboolean merges_errors) {
  std::vector<std::string> command = texts_in_block(*env, program);
  for (std::string& word : texts_in_block(*env, arguments)) command.push_back(std::move(word));
  if (starts_tool_of_java_home(command)) {
    std::vector<std::string> variables = environment != nullptr ? texts_in_block(*env, environment) : own_environment();
    const std::string start = format("{}=", other_vm_variable);
    if (std::ranges::none_of(variables, [&](const std::string& each) { return each.starts_with(start); })) {
      variables.push_back(start + own_choice_of_vm());
      variable_count = static_cast<jint>(variables.size());
      environment = block_of_texts(*env, variables);
      if (environment == nullptr) return -1;
    }
  }
  auto* original =
      reinterpret_cast<decltype(&start_process)>(dlsym(open_jdk_library(options().jdk, "libjava.so"), starter_symbol));
  return original(env, process, mode, helper, program, arguments, argument_count, environment, variable_count, folder,
                  descriptors, merges_errors);
}

}  // namespace

void* with_children_on_this_vm(std::string_view symbol, void* function) {
  const bool wraps = symbol == starter_symbol && function != nullptr && options().java_home() == options().jdk;
  return wraps ? reinterpret_cast<void*>(start_process) : function;
}

void forget_parents_choice_of_vm() {
  const char* choice = std::getenv(other_vm_variable);
  if (choice != nullptr && choice == own_choice_of_vm()) unsetenv(other_vm_variable);
}

}  // namespace vm

// The JDK's own launcher classes do the printing, so the text is that of `java`.
#include "launcher_queries.hpp"

#include "jdk/system/platform_strings.hpp"
#include "launch/options/option_table.hpp"

namespace vm {
namespace {

constexpr const char* launcher_helper = "sun/launcher/LauncherHelper";

template <typename... Arguments>
void call_unless_failed(JNIEnv& env, const char* class_name, const char* name, const char* descriptor,
                        Arguments... values) {
  jclass holder = env.ExceptionCheck() ? nullptr : env.FindClass(class_name);
  jmethodID method = holder == nullptr ? nullptr : env.GetStaticMethodID(holder, name, descriptor);
  if (method != nullptr) env.CallStaticVoidMethod(holder, method, values...);
}

// As with `java`, a size is shown only if the command line gives it in this form.
jlong size_after(std::string_view prefix, const LaunchPlan& plan) {
  size_t size = 0;
  for (const std::string& word : plan.vm_options) {
    if (word.starts_with(prefix)) size = size_in(word.substr(prefix.size())).value_or(0);
  }
  return static_cast<jlong>(size);
}

}  // namespace

void answer_queries(JNIEnv& env, const LaunchPlan& plan) {
  const LauncherQueries& queries = plan.queries;
  if (!queries.settings.empty()) {
    call_unless_failed(env, launcher_helper, "showSettings", "(ZLjava/lang/String;JJJ)V", JNI_TRUE,
                       new_platform_string(env, queries.settings), size_after("-Xms", plan), size_after("-Xmx", plan),
                       size_after("-Xss", plan));
  }
  if (env.ExceptionCheck()) return;
  if (queries.lists_modules) {
    call_unless_failed(env, launcher_helper, "listModules", "()V");
  } else if (queries.described_module) {
    call_unless_failed(env, launcher_helper, "describeModule", "(Ljava/lang/String;)V",
                       new_platform_string(env, *queries.described_module));
  } else if (queries.version != VersionOutput::none && !queries.validates_modules) {
    call_unless_failed(env, "java/lang/VersionProps", "print", "(Z)V",
                       queries.version == VersionOutput::standard_error ? JNI_TRUE : JNI_FALSE);
  }
}

}  // namespace vm

// JVMTI: listing classes, changing them, and where they come from. Java agents need all of these, so they work through
// requests that a recording can hold.
#include <span>
#include <string>

#include "base/cache/record_coding.hpp"
#include "classfile/jar/jar_file.hpp"
#include "jdk/entry.hpp"
#include "jdk/system/platform_strings.hpp"
#include "service/jvmti/agents.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/requests.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

void give_listed_classes(jobject listed, jint& count, jclass*& classes) {
  JNIEnv& jni = current_jni();
  auto* array = static_cast<jobjectArray>(listed);
  count = jni.GetArrayLength(array);
  classes = allocate<jclass>(count);
  for (jint i = 0; i < count; i++) classes[i] = static_cast<jclass>(jni.GetObjectArrayElement(array, i));
  jni.DeleteLocalRef(array);
}

void require_class_loader(jobject loader) {
  const bool is_loader = in_vm([&] {
    return loader == nullptr || (handle_of(loader) && handle_of(loader).klass()->shape == Shape::class_loader);
  });
  require(is_loader, JVMTI_ERROR_ILLEGAL_ARGUMENT);
}

void get_loaded_classes(jint& count, jclass*& classes) {
  give_listed_classes(ask_vm(Request::list_classes), count, classes);
}

void get_classes_of_loader(jobject loader, jint& count, jclass*& classes) {
  require_class_loader(loader);
  give_listed_classes(ask_vm(Request::list_classes_of, loader), count, classes);
}

void get_named_module(jobject loader, std::string_view package, jobject& module) {
  require_class_loader(loader);
  jstring name = current_jni().NewStringUTF(package.data());
  module = ask_vm(Request::find_module, loader, name);
  current_jni().DeleteLocalRef(name);
}

// `make` gives each element as a new local reference.
template <typename Item, typename Make>
jobjectArray new_java_array(std::span<const Item> items, Make make) {
  JNIEnv& jni = current_jni();
  jobjectArray array = jni.NewObjectArray(static_cast<jsize>(items.size()), jni.FindClass("java/lang/Object"), nullptr);
  for (jsize i = 0; i < std::ssize(items); i++) {
    require_no_exception(jni);
    jobject element = make(items[i]);
    if (element != nullptr) jni.SetObjectArrayElement(array, i, element);
    jni.DeleteLocalRef(element);
  }
  return array;
}

jobject new_class_reference(jclass mirror) {
  require(in_vm([&] { return handle_of(mirror) && handle_of(mirror).klass()->shape == Shape::mirror; }),
          JVMTI_ERROR_INVALID_CLASS);
  return current_jni().NewLocalRef(mirror);
}

void ask_for_change(jobject classes, jobject files) {
  auto* refusal = static_cast<jintArray>(ask_vm(Request::change_classes, classes, files));
  jint error = JVMTI_ERROR_NONE;
  if (refusal != nullptr) current_jni().GetIntArrayRegion(refusal, 0, 1, &error);
  require(error == JVMTI_ERROR_NONE, static_cast<jvmtiError>(error));
}

void redefine_for_agent(jint count, const jvmtiClassDefinition& first) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const LocalFrame frame;
  const std::span definitions(&first, count);
  jobject classes = new_java_array(definitions, [](const auto& each) { return new_class_reference(each.klass); });
  ask_for_change(classes, new_java_array(definitions, [](const jvmtiClassDefinition& each) {
                   require(each.class_bytes != nullptr, JVMTI_ERROR_NULL_POINTER);
                   require(each.class_byte_count >= 0, JVMTI_ERROR_INVALID_CLASS_FORMAT);
                   return new_java_bytes({each.class_bytes, static_cast<size_t>(each.class_byte_count)});
                 }));
}

void retransform_for_agent(jint count, const jclass& first) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const LocalFrame frame;
  ask_for_change(new_java_array(std::span(&first, count), new_class_reference), nullptr);
}

// Once the VM runs, a segment must be a jar.
void require_late_segment(std::string_view path) {
  require(Thread::current_or_null() != nullptr, JVMTI_ERROR_UNATTACHED_THREAD);
  try {
    const JarFile jar(options().jdk, std::string(path));
  } catch (const std::runtime_error&) {
    throw Error{JVMTI_ERROR_ILLEGAL_ARGUMENT};
  }
}

void add_to_boot_search(std::string_view path) {
  if (Options* early = Registry::get().early_options) {
    early->boot_class_path.emplace_back(path);
    return;
  }
  require_late_segment(path);
  const LocalFrame frame;
  ask_vm(Request::append_boot_jar, new_java_bytes(bytes_of(path)));
}

void add_to_class_path_option(Options& chosen, std::string_view path) {
  std::string paths;
  for (const auto& [name, value] : chosen.properties) {
    if (name == "java.class.path") paths = value + ':';
  }
  chosen.properties.emplace_back("java.class.path", paths.append(path));
}

void add_to_system_search(std::string_view path) {
  if (Options* early = Registry::get().early_options) return add_to_class_path_option(*early, path);
  require_late_segment(path);
  const LocalFrame frame;
  JNIEnv& jni = current_jni();
  jclass loaders = jni.FindClass("java/lang/ClassLoader");
  jobject loader = jni.CallStaticObjectMethod(
      loaders, jni.GetStaticMethodID(loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;"));
  require_no_exception(jni);
  jmethodID append =
      jni.GetMethodID(jni.GetObjectClass(loader), "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
  if (append == nullptr) jni.ExceptionClear();
  require(append != nullptr, JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED);
  jstring text = new_platform_string(jni, std::string(path));
  require_no_exception(jni);
  jni.CallVoidMethod(loader, append, text);
  require_no_exception(jni);
}

void set_prefixes(Environment& environment, jint count, char** prefixes) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(prefixes != nullptr && std::ranges::count(std::span(prefixes, count), nullptr) == 0,
          JVMTI_ERROR_NULL_POINTER);
  std::vector<std::string> all;
  {
    const std::lock_guard lock(Registry::get().mutex);
    environment.native_prefixes.assign(prefixes, prefixes + count);
    Registry::get().for_each([&](const Environment& each) {
      all.insert(all.end(), each.native_prefixes.begin(), each.native_prefixes.end());
    });
  }
  if (Thread::current_or_null() == nullptr) return Agents::get().set_native_prefixes(std::move(all));
  const LocalFrame frame;
  ask_vm(Request::set_native_prefixes, new_java_array<std::string>(all, [](const std::string& each) {
           return current_jni().NewStringUTF(each.c_str());
         }));
}

void set_prefix(Environment& environment, const char* prefix) {
  set_prefixes(environment, prefix != nullptr ? 1 : 0, const_cast<char**>(&prefix));
}

}  // namespace

void add_loading_functions(FunctionTable& table) {
  constexpr Rules through_jni = when_live.on(Rules::Side::jni);
  table.GetLoadedClasses = entry<get_loaded_classes, through_jni>;
  table.GetClassLoaderClasses = entry<get_classes_of_loader, through_jni>;
  table.GetNamedModule = entry<get_named_module, through_jni>;
  table.RedefineClasses = entry<redefine_for_agent, through_jni, Capability::redefine_classes>;
  table.RetransformClasses = entry<retransform_for_agent, through_jni, Capability::retransform_classes>;
  table.AddToBootstrapClassLoaderSearch = entry<add_to_boot_search, on_load_or_live>;
  table.AddToSystemClassLoaderSearch = entry<add_to_system_search, on_load_or_live>;
  table.SetNativeMethodPrefix = entry<set_prefix, at_any_time, Capability::set_native_method_prefix>;
  table.SetNativeMethodPrefixes = entry<set_prefixes, at_any_time, Capability::set_native_method_prefix>;
}

}  // namespace vm::jvmti

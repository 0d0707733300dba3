#include "jdk/system/platform_strings.hpp"

#include "base/text/modified_utf8.hpp"
#include "jdk/class_library.hpp"

namespace vm {

// The library's own decoder, so that a property equals the same bytes as an argument or a file's name.
jstring new_platform_string(JNIEnv& env, const std::string& bytes) {
  if (is_ascii(bytes)) return env.NewStringUTF(bytes.c_str());
  const auto decode = reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(
      ClassLibrary::get().natives.find_in_libjava("JNU_NewStringPlatform"));
  return decode(&env, bytes.c_str());
}

jobjectArray new_platform_strings(JNIEnv& env, std::span<const std::string> texts) {
  const auto count = static_cast<jsize>(texts.size());
  jclass string_class = env.FindClass("java/lang/String");
  jobjectArray array = string_class != nullptr ? env.NewObjectArray(count, string_class, nullptr) : nullptr;
  for (jsize i = 0; array != nullptr && i < count; i++) {
    jstring text = new_platform_string(env, texts[i]);
    if (text == nullptr) return nullptr;
    env.SetObjectArrayElement(array, i, text);
    env.DeleteLocalRef(text);
  }
  return array;
}

}  // namespace vm

#include "fuzzed_vm.hpp"

#include "base/fatal.hpp"
#include "support/process.hpp"

// The VM's tables are reached from low memory, where the leak checker does not look.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "detect_leaks=0:quarantine_size_mb=64";
}

namespace vm::test {

JNIEnv* boot_fuzzed_vm(std::vector<std::string> options) {
  options.push_back("-Xmx1g");
  options.push_back("-Djava.class.path=" + in_build("tests/fuzz:") + in_build("tests/generated:") +
                    in_build("tests/programs:") + in_build("classfiles:") + asm_jar);
  std::vector<JavaVMOption> words;
  for (std::string& option : options) words.push_back({option.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(words.size()), words.data(), JNI_FALSE};
  JavaVM* java = nullptr;
  JNIEnv* env = nullptr;
  guarantee(JNI_CreateJavaVM(&java, reinterpret_cast<void**>(&env), &arguments) == JNI_OK, "the VM does not start");
  return env;
}

}  // namespace vm::test

// Loading native libraries, and the small services that the JDK's C libraries ask for.
#include <dlfcn.h>

#include <mutex>
#include <new>

#include "base/format.hpp"
#include "base/jdk_files/late_imports.hpp"
#include "base/settings/options.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/invocation.hpp"

namespace vm {

extern "C" {

JNIEXPORT void* JVM_LoadLibrary(const char* path, jboolean throw_on_failure) {
  if (!std::string_view(path).starts_with(options().jdk + '/')) ClassLibrary::get().note_foreign_code();
  const char* reason = nullptr;
  void* library = open_native_library(path, RTLD_LAZY, reason);
  if (library == nullptr && throw_on_failure) {
    in_vm([&] { throw_new(known::UnsatisfiedLinkError, format("{}: {}", path, reason)); });
  }
  return library;
}

// For libjimage, when the runtime image is compressed.
JNIEXPORT void* JVM_LoadZipLibrary() { return JVM_LoadLibrary((options().jdk + "/lib/libzip.so").c_str(), JNI_FALSE); }

JNIEXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }

JNIEXPORT void* JVM_FindLibraryEntry(void* library, const char* name) { return dlsym(library, name); }

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return is_supported_jni_version(version); }

JNIEXPORT void* JVM_RawMonitorCreate() { return new (std::nothrow) std::recursive_mutex; }

JNIEXPORT void JVM_RawMonitorDestroy(std::recursive_mutex* monitor) { delete monitor; }

JNIEXPORT jint JVM_RawMonitorEnter(std::recursive_mutex* monitor) {
  monitor->lock();
  return 0;
}

JNIEXPORT void JVM_RawMonitorExit(std::recursive_mutex* monitor) { monitor->unlock(); }

JNIEXPORT char* JVM_NativePath(char* path) { return path; }

}  // extern "C"
}  // namespace vm

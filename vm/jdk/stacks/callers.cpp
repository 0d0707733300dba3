// Who is on the stack, for caller-sensitive methods and the security manager.
#include "jdk/stacks/callers.hpp"

#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "loader/jdk_loaders.hpp"
#include "runtime/frames.hpp"
#include "runtime/library_frames.hpp"

namespace vm {

Handle caller_class() {
  FrameIterator frame;
  if (!frame.done()) frame.next();
  if (frame.done()) return {};
  if (!frame->method->is_caller_sensitive()) {
    throw_new(known::InternalError, "CallerSensitive annotation expected at frame 1");
  }
  for (frame.next(); !frame.done(); frame.next()) {
    if (!is_plumbing(*frame->method)) return frame->method->holder()->mirror();
  }
  return {};
}

extern "C" {

JNIEXPORT jobject JVM_GetCallerClass(JNIEnv*) { return in_vm(caller_class); }

JNIEXPORT jobject JVM_GetClassContext(JNIEnv*) {
  return in_vm([] {
    std::vector<Klass*> classes;
    for (FrameIterator frame; !frame.done(); frame.next()) {
      const Method& method = *frame->method;
      if (!method.flags().is_native() && !is_plumbing(method)) classes.push_back(method.holder());
    }
    return new_class_array(classes);
  });
}

JNIEXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv*) {
  return in_vm([] {
    for (FrameIterator frame; !frame.done(); frame.next()) {
      LoaderData& loader = frame->method->holder()->loader();
      const LoaderKind kind = kind_of(loader);
      if (kind == LoaderKind::application || kind == LoaderKind::user) return loader.loader_object();
    }
    return Handle();
  });
}

}  // extern "C"
}  // namespace vm

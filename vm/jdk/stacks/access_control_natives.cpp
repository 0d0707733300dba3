// java.security.AccessController, in the releases that have a security manager.
#include <vector>

#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/objects/instantiation.hpp"
#include "object/known_releases.hpp"
#include "runtime/frames.hpp"
#include "runtime/library_frames.hpp"

namespace vm {
namespace {

Handle domain_of(Handle mirror) { return mirror ? mirror.get_ref(*known::class_protection_domain) : Handle(); }

// The protection domains down to the nearest doPrivileged. Null if that is all privileged system code.
Handle stack_access_control_context() {
  constexpr size_t context_local = 1;
  constexpr size_t caller_local = 2;
  std::vector<Handle> domains;
  bool is_privileged = false;
  Handle privileged_context;
  for (FrameIterator frame; !frame.done() && !is_privileged; frame.next()) {
    Handle mirror = frame->method->holder()->mirror();
    if (is_privilege_boundary(*frame->method)) {
      is_privileged = true;
      privileged_context = from_slot<Handle>(frame->slots[context_local]);
      mirror = from_slot<Handle>(frame->slots[caller_local]);
    }
    const Handle domain = domain_of(mirror);
    if (domain && (domains.empty() || domains.back() != domain)) domains.push_back(domain);
  }
  if (domains.empty() && is_privileged && !privileged_context) return {};

  const Handle context = new_blank(known::AccessControlContext);
  if (!domains.empty()) {
    context.set_ref(known::context_domains, new_array_with(known::ProtectionDomain, domains));
  }
  context.set_ref(known::context_privileged_context, privileged_context);
  context.set<bool>(known::context_is_privileged, is_privileged);
  context.set<bool>(known::context_is_authorized, true);
  return context;
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_GetStackAccessControlContext(JNIEnv*, jclass) { return in_vm(stack_access_control_context); }

JNIEXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv*, jclass) {
  return in_vm([] {
    const Handle thread(Thread::current().current_object);
    return thread ? thread.get_ref(known::thread_inherited_context) : Handle();
  });
}

}  // extern "C"
}  // namespace vm

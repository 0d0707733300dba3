// JNI: objects, their monitors, and direct buffers.
#include "base/format.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/objects/instantiation.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/monitors.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

jobject alloc_object(JNIEnv*, jclass mirror) {
  return in_vm([&] { return instantiate(klass_of(mirror)); });
}

jclass get_object_class(JNIEnv*, jobject object) {
  return static_cast<jclass>(in_vm([&] { return require_non_null(handle_of(object)).klass()->mirror(); }));
}

jboolean is_instance_of(JNIEnv*, jobject object, jclass mirror) {
  return in_vm([&] {
    const Handle instance = handle_of(object);
    return !instance || instance.klass()->is_subtype_of(klass_of(mirror));
  });
}

jint monitor_enter(JNIEnv*, jobject object) {
  return status_in_vm([&] { lock_object(require_non_null(handle_of(object))); });
}

jint monitor_exit(JNIEnv*, jobject object) {
  return status_in_vm([&] { unlock_object(require_non_null(handle_of(object))); });
}

jobject new_direct_buffer(JNIEnv*, void* address, jlong capacity) {
  return in_vm([&] {
    if (capacity < 0 || capacity > INT32_MAX) {
      throw_new(known::IllegalArgumentException, format("a buffer cannot have the capacity {}", capacity));
    }
    // In that range an int and a long are the same Value, whichever the constructor takes.
    return construct(*known::direct_buffer_constructor, {std::bit_cast<int64_t>(address), capacity});
  });
}

bool is_direct_buffer(Handle object) { return object && object.klass()->is_subtype_of(known::DirectBuffer); }

void* direct_buffer_address(JNIEnv*, jobject object) {
  return in_vm([&] {
    const Handle buffer = handle_of(object);
    return is_direct_buffer(buffer) ? buffer.get<void*>(known::buffer_address) : nullptr;
  });
}

jlong direct_buffer_capacity(JNIEnv*, jobject object) {
  return in_vm([&] {
    const Handle buffer = handle_of(object);
    return is_direct_buffer(buffer) ? buffer.get<int32_t>(known::buffer_capacity) : -1;
  });
}

}  // namespace

jboolean jni_is_virtual_thread(JNIEnv*, jobject object) {
  return in_vm([&] {
    const Handle thread = handle_of(object);
    return thread && is_virtual_thread(thread);
  });
}

void add_object_functions(JniTable& table) {
  table.AllocObject = alloc_object;
  table.GetObjectClass = get_object_class;
  table.IsInstanceOf = is_instance_of;
  table.MonitorEnter = monitor_enter;
  table.MonitorExit = monitor_exit;
  table.NewDirectByteBuffer = new_direct_buffer;
  table.GetDirectBufferAddress = direct_buffer_address;
  table.GetDirectBufferCapacity = direct_buffer_capacity;
}

}  // namespace vm

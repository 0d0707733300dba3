#include "replay/shared/class_buffers.hpp"

#include <algorithm>
#include <vector>

#include "jdk/binding/boundary.hpp"
#include "jdk/entry.hpp"

namespace vm::replay {

// defineClass2(ClassLoader loader, String name, ByteBuffer b, int offset, int length, ...)
void* address_of_class_in_buffer(JNIEnv* env, jobject buffer) {
  thread_local std::vector<uint8_t> copy;
  const auto address = reinterpret_cast<uintptr_t>(jni_functions().GetDirectBufferAddress(env, buffer));
  return in_vm([&]() -> void* {
    const FrameAnchor& anchor = Thread::current().anchor;
    if (address == 0 || from_low<Method>(anchor.position)->name() != "defineClass2"_symbol) return nullptr;
    const auto offset = from_slot<int32_t>(anchor.frame[3]);
    copy.resize(std::max(from_slot<int32_t>(anchor.frame[4]), 1));
    OutsideMemory::get().read(address + offset, copy);
    return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(copy.data()) - offset);
  });
}

}  // namespace vm::replay

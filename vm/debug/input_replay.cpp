#include "debug/input_replay.hpp"

#include <unistd.h>

#include <cstring>

#include "base/format.hpp"
#include "debug/debugger.hpp"
#include "debug/replay.hpp"
#include "jdk/binding/jni_invoker.hpp"
#include "object/klass.hpp"
#include "object/known_library.hpp"

namespace vm {
namespace {

bool is_on_standard_input(Slot stream, Klass& holder) {
  const Handle descriptor = from_slot<Handle>(stream).get_ref(holder.find_field("fd"_symbol)->offset);
  return descriptor && descriptor.get<int32_t>(known::descriptor_number) == STDIN_FILENO;
}

// Of readBytes(byte[] b, int offset, int length).
char* destination_of(const Slot* slots) {
  return from_slot<Handle>(slots[1])->elements<char>() + from_slot<int32_t>(slots[2]);
}

Slot invoke_with_replay(Slot* slots, Method* method) {
  if (method->flags().is_static() || !is_on_standard_input(slots[0], *method->holder()))
    return invoke_jni(slots, method);
  const bool reads_bytes = method->name() == "readBytes";
  std::string call(method->name().view());
  // Bad bounds are the native's to throw for.
  if (reads_bytes) {
    const Handle array = from_slot<Handle>(slots[1]);
    const auto offset = from_slot<int32_t>(slots[2]);
    const auto length = from_slot<int32_t>(slots[3]);
    if (!array || offset < 0 || length < 0 || length > array.length() - offset) return invoke_jni(slots, method);
    call += format(" {}", length);
  }
  debugger::Replay& replay = debugger::Debugger::get().replay();
  if (const auto record = replay.replay_input(call)) {
    if (reads_bytes) std::memcpy(destination_of(slots), record->bytes.data(), record->bytes.size());
    return record->result;
  }
  const Slot result = invoke_jni(slots, method);
  const int32_t count = reads_bytes ? from_slot<int32_t>(result) : 0;
  replay.record_input({call, result, count > 0 ? std::string(destination_of(slots), count) : ""});
  return result;
}

}  // namespace

void replay_standard_input(const Method& method, NativeInvoker& invoker) {
  if (method.holder()->name() == "java/io/FileInputStream") invoker = invoke_with_replay;
}

}  // namespace vm

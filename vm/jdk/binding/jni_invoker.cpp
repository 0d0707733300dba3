#include "jdk/binding/jni_invoker.hpp"

#include <array>

#include "arch/native_call.hpp"
#include "base/build_kind.hpp"
#include "base/settings/options.hpp"
#include "jdk/binding/input_replay.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "object/known_library.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

NativeArgument pointer_argument(const void* pointer) { return {reinterpret_cast<uintptr_t>(pointer), false}; }

// The collector updates the slot, so its address serves as the jobject.
NativeArgument reference_argument(const Slot& slot) {
  return pointer_argument(from_slot<Ref>(slot) == Ref::null ? nullptr : &slot);
}

Slot result_slot(BasicType type, uint64_t result) {
  switch (type) {
    case BasicType::boolean: return to_slot(static_cast<uint8_t>(result) != 0);
    case BasicType::char_: return to_slot(static_cast<char16_t>(result));
    case BasicType::byte: return to_slot(static_cast<int8_t>(result));
    case BasicType::short_: return to_slot(static_cast<int16_t>(result));
    case BasicType::int_:
    case BasicType::float_: return static_cast<uint32_t>(result);
    case BasicType::long_:
    case BasicType::double_: return result;
    case BasicType::reference: return to_slot(ref_of(from_slot<jobject>(result)));
    case BasicType::void_: break;
  }
  return 0;
}

Slot invoke_jni(Slot* slots, Method* method) {
  Thread& thread = Thread::current();
  void* function = ClassLibrary::get().natives.jni_function_of(method);

  std::array<NativeArgument, max_native_arguments> arguments;
  size_t count = 0;
  const Slot* slot = slots;
  arguments[count++] = pointer_argument(&JniThread::of(thread).env);
  arguments[count++] =
      method->flags().is_static() ? pointer_argument(method->holder()->mirror().cell()) : reference_argument(*slot++);
  const std::string_view result_descriptor = method->signature().for_each_parameter([&](std::string_view parameter) {
    const BasicType type = basic_type_of(parameter[0]);
    arguments[count++] =
        type == BasicType::reference ? reference_argument(*slot) : NativeArgument{*slot, is_floating(type)};
    slot += slots_of(type);
  });

  before_program_output();
  const BasicType result_type = basic_type_of(result_descriptor[0]);
  uint64_t result = 0;
  {
    const NativeCall call(thread);
    result = call_native(function, {arguments.data(), count}, is_floating(result_type));
  }
  if (thread.pending_exception != Ref::null) throw JavaException();
  return result_slot(result_type, result);
}

void note_write(Slot stream, uint8_t last_byte) {
  const Handle descriptor = from_slot<Handle>(stream).get_ref(known::output_stream_descriptor);
  note_program_output(descriptor.get<int32_t>(known::descriptor_number), last_byte);
}

// FileOutputStream.write(int b, boolean append)
Slot invoke_traced_write(Slot* slots, Method* method) {
  invoke_jni(slots, method);
  note_write(slots[0], from_slot<uint8_t>(slots[1]));
  return 0;
}

// FileOutputStream.writeBytes(byte[] b, int offset, int length, boolean append)
Slot invoke_traced_write_bytes(Slot* slots, Method* method) {
  invoke_jni(slots, method);
  const auto offset = from_slot<int32_t>(slots[2]);
  const auto length = from_slot<int32_t>(slots[3]);
  if (length > 0) note_write(slots[0], from_slot<Handle>(slots[1])->elements<uint8_t>()[offset + length - 1]);
  return 0;
}

}  // namespace

NativeInvoker jni_invoker_for(const Method& method) {
  if (!is_product && options().trace.stop_at != 0 && method.holder()->name() == "java/io/FileInputStream") {
    return [](Slot* slots, Method* native) { return invoke_with_replay(invoke_jni, slots, native); };
  }
  if (options().trace.is_on && method.holder()->name() == known::FileOutputStream.name()) {
    if (method.name() == "write") return invoke_traced_write;
    if (method.name() == "writeBytes") return invoke_traced_write_bytes;
  }
  return invoke_jni;
}

}  // namespace vm

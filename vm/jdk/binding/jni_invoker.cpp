#include "jdk/binding/jni_invoker.hpp"

#include <array>
#include <functional>

#include "arch/native_call.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

NativeArgument pointer_argument(const void* pointer) { return {reinterpret_cast<uintptr_t>(pointer), false}; }

// The collector updates the slot, so its address serves as the jobject.
NativeArgument reference_argument(const Slot& slot) {
  return pointer_argument(from_slot<Ref>(slot) == Ref::null ? nullptr : &slot);
}

// C leaves the bits above a narrow result undefined.
uint64_t widened(BasicType type, uint64_t result) {
  switch (type) {
    case BasicType::boolean: return to_slot(static_cast<uint8_t>(result) != 0);
    case BasicType::char_: return to_slot(static_cast<char16_t>(result));
    case BasicType::byte: return to_slot(static_cast<int8_t>(result));
    case BasicType::short_: return to_slot(static_cast<int16_t>(result));
    case BasicType::int_:
    case BasicType::float_: return static_cast<uint32_t>(result);
    case BasicType::long_:
    case BasicType::double_:
    case BasicType::reference: return result;
    case BasicType::void_: break;
  }
  return 0;
}

uint64_t call_across_boundary(Slot* slots, Method& method, const std::function<uint64_t()>& run) {
  vm_events().native_call_begins.post();
  const uint64_t result = Boundary::get().call(slots, method, run);
  vm_events().native_call_ends.post(method);
  return result;
}

}  // namespace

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

  vm_events().before_program_output.post();
  const BasicType result_type = basic_type_of(result_descriptor[0]);
  const auto run = [&] {
    const NativeCall call(thread, method->holder()->is_from_jdk());
    return widened(result_type, call_native(function, {arguments.data(), count}, is_floating(result_type)));
  };
  const uint64_t result = Boundary::exists() ? call_across_boundary(slots, *method, std::cref(run)) : run();
  if (thread.pending_exception != Ref::null) throw JavaException();
  return result_type == BasicType::reference ? to_slot(ref_of(from_slot<jobject>(result))) : result;
}

NativeInvoker jni_invoker_for(const Method& method) {
  NativeInvoker invoker = invoke_jni;
  vm_events().native_bound.post(method, invoker);
  return invoker;
}

}  // namespace vm

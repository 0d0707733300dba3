#include "jdk/binding/jni_invoker.hpp"

#include <functional>

#include "base/settings/options.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/binding/jni_binding.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

// C leaves the bits above a narrow result undefined.
[[gnu::always_inline]] inline uint64_t widened(BasicType type, uint64_t result) {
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

// The collector updates the receiver's slot, so its address serves as the jobject.
[[gnu::always_inline]] inline uint64_t call_bound(const JniBinding& binding, JNIEnv* env, const Slot* slots,
                                                  const Method& method) {
  const void* target = binding.is_static ? from_low<void>(method.holder()->mirror_cell) : slots;
  return binding.signature.call(binding.function, env, target, slots);
}

// C's result means nothing if an exception is pending.
Slot returned_object(const Thread& thread, uint64_t result) {
  return thread.pending_exception == Ref::null ? to_slot(ref_of(from_slot<jobject>(result))) : 0;
}

uint64_t call_across_boundary(Slot* slots, Method& method, const std::function<uint64_t()>& run) {
  vm_events().native_call_begins.post();
  const uint64_t result = Boundary::get().call(slots, method, run);
  vm_events().native_call_ends.post(method);
  return result;
}

// Generated code looks for a pending exception after each native, so that need not be thrown in C++.
[[gnu::noinline]] Slot invoke_jni_quietly(Slot* slots, Method* method) {
  Thread& thread = Thread::current();
  const JniBinding& binding = ClassLibrary::get().natives.jni_binding_of(method);
  vm_events().before_program_output.post();
  const auto run = [&] {
    const NativeCall call(thread, method->holder()->is_from_jdk());
    return widened(binding.result_type, call_bound(binding, call.env(), slots, *method));
  };
  const uint64_t result = Boundary::exists() ? call_across_boundary(slots, *method, std::cref(run)) : run();
  return binding.result_type == BasicType::reference ? returned_object(thread, result) : result;
}

// The same for a run without a clock, which has no turns, no recording and no trace that shares the output.
template <BasicType result_type>
Slot invoke_jni_plainly(Slot* slots, Method* method) {
  Thread& thread = Thread::current();
  const JniBinding* binding = JniBinding::of(*method);
  auto* jni = thread.jni.find<JniThread>();
  if (binding == nullptr || jni == nullptr) [[unlikely]] {
    return invoke_jni_quietly(slots, method);
  }
  const LocalsOfCall locals(*jni, thread);
  thread.become_safe();
  const uint64_t result = call_bound(*binding, locals.env(), slots, *method);
  restore_java_float_mode();
  thread.become_running();
  return result_type == BasicType::reference ? returned_object(thread, result) : widened(result_type, result);
}

NativeInvoker plain_invoker_for(BasicType result_type) {
  switch (result_type) {
    case BasicType::boolean: return invoke_jni_plainly<BasicType::boolean>;
    case BasicType::char_: return invoke_jni_plainly<BasicType::char_>;
    case BasicType::byte: return invoke_jni_plainly<BasicType::byte>;
    case BasicType::short_: return invoke_jni_plainly<BasicType::short_>;
    case BasicType::int_:
    case BasicType::float_: return invoke_jni_plainly<BasicType::int_>;
    case BasicType::long_:
    case BasicType::double_: return invoke_jni_plainly<BasicType::long_>;
    case BasicType::reference: return invoke_jni_plainly<BasicType::reference>;
    case BasicType::void_: break;
  }
  return invoke_jni_plainly<BasicType::void_>;
}

}  // namespace

Slot invoke_jni(Slot* slots, Method* method) {
  const Slot result = invoke_jni_quietly(slots, method);
  if (Thread::current().pending_exception != Ref::null) throw JavaException();
  return result;
}

NativeInvoker jni_invoker_for(const Method& method) {
  NativeInvoker invoker =
      options().schedule.has_clock ? invoke_jni_quietly : plain_invoker_for(method.signature().result_type());
  vm_events().native_bound.post(method, invoker);
  return invoker;
}

}  // namespace vm

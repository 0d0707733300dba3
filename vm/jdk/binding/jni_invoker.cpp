#include "jdk/binding/jni_invoker.hpp"

#include <functional>

#include "jdk/binding/boundary.hpp"
#include "jdk/binding/jni_binding.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "runtime/runtime.hpp"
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

[[gnu::always_inline]] inline uint64_t call_function(Thread& thread, const JniBinding& binding, const Klass& holder,
                                                     const Slot* slots) {
  const NativeCall call(thread, holder.is_from_jdk());
  // The collector updates the receiver's slot, so its address serves as the jobject.
  const void* target = binding.is_static ? from_low<void>(holder.mirror_cell) : slots;
  return widened(binding.result_type, binding.signature.call(binding.function, call.env(), target, slots));
}

[[gnu::noinline]] uint64_t call_across_boundary(const JniBinding& binding, Slot* slots, Method& method) {
  const auto run = [&] { return call_function(Thread::current(), binding, *method.holder(), slots); };
  vm_events().native_call_begins.post();
  const uint64_t result = Boundary::get().call(slots, method, std::cref(run));
  vm_events().native_call_ends.post(method);
  return result;
}

// Generated code looks for a pending exception after each native, so that need not be thrown in C++.
Slot invoke_jni_quietly(Slot* slots, Method* method) {
  Thread& thread = Thread::current();
  const JniBinding* binding = JniBinding::of(*method);
  if (binding == nullptr) [[unlikely]] {
    binding = &ClassLibrary::get().natives.jni_binding_of(method);
  }
  Runtime::get().events.before_program_output.post();
  const uint64_t result = Boundary::exists() ? call_across_boundary(*binding, slots, *method)
                                             : call_function(thread, *binding, *method->holder(), slots);
  if (binding->result_type != BasicType::reference) return result;
  return thread.pending_exception == Ref::null ? to_slot(ref_of(from_slot<jobject>(result))) : 0;
}

}  // namespace

Slot invoke_jni(Slot* slots, Method* method) {
  const Slot result = invoke_jni_quietly(slots, method);
  if (Thread::current().pending_exception != Ref::null) throw JavaException();
  return result;
}

NativeInvoker jni_invoker_for(const Method& method) {
  NativeInvoker invoker = invoke_jni_quietly;
  vm_events().native_bound.post(method, invoker);
  return invoker;
}

}  // namespace vm

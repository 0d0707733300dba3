// The hot natives of java.lang and its subpackages.
#include <bit>
#include <cmath>

#include "interp/costs/allocations.hpp"
#include "interp/intrinsics/threads.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/objects/mirrors.hpp"
#include "jdk/system/clocks.hpp"
#include "object/klass.hpp"
#include "object/known_releases.hpp"
#include "runtime/array_copy.hpp"
#include "runtime/backtrace.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

Handle get_class(Handle self) { return self.klass()->mirror(); }

Handle clone_if_allowed(Handle self) {
  const Klass* klass = self.klass();
  if (!klass->is_subtype_of(known::Cloneable) || klass->is_reference_class()) {
    throw_new(known::CloneNotSupportedException, klass->external_name());
  }
  return count_allocation(clone_object(self));
}

void timed_wait(Handle self, int64_t milliseconds) {
  try {
    wait_on_object(self, milliseconds, true);
  } catch (const JavaException&) {
    // Thread.stop interrupts too, and its exception comes first.
    const Handle exception = take_pending_exception();
    Thread::current().run_poll_actions();
    throw_exception(exception);
  }
}

// The library asks for a search of the stack only after a VM has dropped a thread's bindings, which this one never
// does.
Ref find_scoped_value_bindings() { return Ref::null; }
void keep_for_that_search(Ref /*bindings*/) {}

bool is_instance(Handle self, Handle object) { return object && object.klass()->is_subtype_of(Klass::of_mirror(self)); }

bool is_assignable_from(Handle self, Handle other) {
  const Klass* source = klass_of(other);
  const Klass* target = Klass::of_mirror(self);
  return source->is_primitive() || target->is_primitive() ? source == target : source->is_subtype_of(target);
}

bool is_array(Handle self) { return Klass::of_mirror(self)->is_array(); }
bool is_primitive(Handle self) { return Klass::of_mirror(self)->is_primitive(); }
bool is_interface(Handle self) { return Klass::of_mirror(self)->is_interface(); }

Handle get_superclass(Handle self) {
  const Klass* klass = Klass::of_mirror(self);
  return klass->is_interface() || klass->super() == nullptr ? Handle() : klass->super()->mirror();
}

template <typename To, typename From>
To same_bits(From value) {
  return std::bit_cast<To>(value);
}

double square_root(double value) { return std::sqrt(value); }

Handle intern(Handle self) { return intern_string(self); }

Handle fill_in_stack_trace(Handle self, int32_t /*unused*/) {
  fill_in_backtrace(self);
  return self;
}

Handle new_reflected_array(Handle component_type, int32_t length) {
  constexpr size_t max_dimensions = 255;
  Klass* component = klass_of(component_type);
  if (length < 0) throw_new(known::NegativeArraySizeException, std::to_string(length));
  if (component->value_type() == BasicType::void_ ||
      component->name().view().find_first_not_of('[') >= max_dimensions) {
    throw_new(known::IllegalArgumentException);
  }
  return count_allocation(new_array_of(component, length));
}

int32_t array_length(Handle array) {
  if (!require_non_null(array).klass()->is_array())
    throw_new(known::IllegalArgumentException, "Argument is not an array");
  return array.length();
}

Handle get_referent(Handle self) { return self.get_ref(known::reference_referent); }

bool refers_to(Handle self, Handle object) {
  const uint32_t referent = known::reference_referent;
  return self.get<Ref>(referent) == object.ref();
}

void clear_reference(Handle self) { self.set(known::reference_referent, Ref::null); }

// clang-format off
constexpr Builtin lang_table[] = {
    {"java/lang/Object", "getClass", nullptr, builtin<get_class>},
    {"java/lang/Object", "hashCode", nullptr, builtin<identity_hash>},
    {"java/lang/Object", "clone", nullptr, builtin<clone_if_allowed>},
    {"java/lang/Object", "wait", "(J)V", builtin<timed_wait>},
    {"java/lang/Object", "wait0", nullptr, builtin<timed_wait>},
    {"java/lang/Object", "notify", nullptr, builtin<notify_one>},
    {"java/lang/Object", "notifyAll", nullptr, builtin<notify_all>},
    {"java/lang/System", "arraycopy", nullptr, builtin<copy_array_or_raise>},
    {"java/lang/System", "identityHashCode", nullptr, builtin<identity_hash>},
    {"java/lang/System", "nanoTime", nullptr, builtin<system_nano_time>},
    {"java/lang/System", "currentTimeMillis", nullptr, builtin<system_current_time_millis>},
    {"java/lang/Thread", "currentThread", nullptr, builtin<intrinsic_body::current_thread>},
    {"java/lang/Thread", "currentCarrierThread", nullptr, builtin<intrinsic_body::current_carrier>},
    {"java/lang/Thread", "scopedValueCache", nullptr, builtin<intrinsic_body::scoped_value_cache>},
    {"java/lang/Thread", "setScopedValueCache", nullptr, builtin<intrinsic_body::set_scoped_value_cache>},
    {"java/lang/Thread", "findScopedValueBindings", nullptr, builtin<find_scoped_value_bindings>},
    {"java/lang/Thread", "ensureMaterializedForStackWalk", nullptr, builtin<keep_for_that_search>},
    {"java/lang/Class", "isInstance", nullptr, builtin<is_instance>},
    {"java/lang/Class", "isAssignableFrom", nullptr, builtin<is_assignable_from>},
    {"java/lang/Class", "isArray", nullptr, builtin<is_array>},
    {"java/lang/Class", "isPrimitive", nullptr, builtin<is_primitive>},
    {"java/lang/Class", "isInterface", nullptr, builtin<is_interface>},
    {"java/lang/Class", "getSuperclass", nullptr, builtin<get_superclass>},
    {"java/lang/Float", "floatToRawIntBits", nullptr, builtin<same_bits<int32_t, float>>},
    {"java/lang/Float", "intBitsToFloat", nullptr, builtin<same_bits<float, int32_t>>},
    {"java/lang/Double", "doubleToRawLongBits", nullptr, builtin<same_bits<int64_t, double>>},
    {"java/lang/Double", "longBitsToDouble", nullptr, builtin<same_bits<double, int64_t>>},
    {"java/lang/StrictMath", "sqrt", nullptr, builtin<square_root>},
    {"java/lang/String", "intern", nullptr, builtin<intern>},
    {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", builtin<fill_in_stack_trace>},
    {"java/lang/reflect/Array", "newArray", nullptr, builtin<new_reflected_array>},
    {"java/lang/reflect/Array", "getLength", nullptr, builtin<array_length>},
    {"java/lang/ref/Reference", "get0", nullptr, builtin<get_referent>},
    {"java/lang/ref/Reference", "refersTo0", nullptr, builtin<refers_to>},
    {"java/lang/ref/Reference", "clear0", nullptr, builtin<clear_reference>},
    {"java/lang/ref/PhantomReference", "refersTo0", nullptr, builtin<refers_to>},
    {"java/lang/ref/PhantomReference", "clear0", nullptr, builtin<clear_reference>},
};
// clang-format on

}  // namespace

std::span<const Builtin> lang_builtins() { return lang_table; }

}  // namespace vm

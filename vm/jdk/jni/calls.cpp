// JNI: calls of methods and constructors. Each comes in three forms: variadic, with a va_list, and with an array.
#include <array>
#include <cstdarg>
#include <utility>

#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/objects/instantiation.hpp"
#include "runtime/java_call.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

// C has promoted narrow integers to int, and floats to double.
class ListedArguments {
 public:
  ListedArguments(jmethodID id, va_list given) {
    va_list list;
    va_copy(list, given);
    jvalue* value = values_.data();
    method_of(id)->signature().for_each_parameter([&](std::string_view parameter) {
      switch (basic_type_of(parameter[0])) {
        case BasicType::boolean: value->z = static_cast<jboolean>(va_arg(list, jint)); break;
        case BasicType::char_: value->c = static_cast<jchar>(va_arg(list, jint)); break;
        case BasicType::byte: value->b = static_cast<jbyte>(va_arg(list, jint)); break;
        case BasicType::short_: value->s = static_cast<jshort>(va_arg(list, jint)); break;
        case BasicType::int_: value->i = va_arg(list, jint); break;
        case BasicType::long_: value->j = va_arg(list, jlong); break;
        case BasicType::float_: value->f = static_cast<jfloat>(va_arg(list, jdouble)); break;
        case BasicType::double_: value->d = va_arg(list, jdouble); break;
        default: value->l = va_arg(list, jobject);
      }
      value++;
    });
    va_end(list);
  }

  const jvalue* data() const { return values_.data(); }

 private:
  std::array<jvalue, 255> values_;  // As many as a descriptor may have.
};

Slot slot_of_argument(const jvalue& value, BasicType type) {
  switch (type) {
    case BasicType::boolean: return to_slot(value.z != 0);
    case BasicType::char_: return to_slot(value.c);
    case BasicType::byte: return to_slot(value.b);
    case BasicType::short_: return to_slot(value.s);
    case BasicType::int_: return to_slot(value.i);
    case BasicType::long_: return to_slot(value.j);
    case BasicType::float_: return to_slot(value.f);
    case BasicType::double_: return to_slot(value.d);
    default: return to_slot(ref_of(value.l));
  }
}

enum class Call { virtual_, nonvirtual, static_, constructor };

// Only one of these is not zero, so a function of the wrong type gets nothing that could pass for an object.
struct CallOutcome {
  Slot number = 0;
  Ref object = Ref::null;
  Ref exception = Ref::null;
};

// `target` is the receiver, or the class for the last two kinds. Throws JavaException if the call cannot start.
CallOutcome call(Thread& thread, Call kind, jobject target, Method* method, const jvalue* arguments) {
  Handle receiver;
  if (kind == Call::constructor) {
    receiver = instantiate(klass_of(target));
  } else if (!method->flags().is_static()) {
    receiver = require_non_null(handle_of(target));
    if (kind == Call::virtual_) method = select_virtual(receiver.klass(), method);
  }
  const JavaCall java_call(thread, method);
  Slot* slot = java_call.arguments();
  if (!method->flags().is_static()) *slot++ = to_slot(receiver);
  const std::string_view result_descriptor = method->signature().for_each_parameter([&](std::string_view parameter) {
    const BasicType type = basic_type_of(parameter[0]);
    *slot = slot_of_argument(*arguments++, type);
    slot += slots_of(type);
  });
  const bool returns_object = basic_type_of(result_descriptor[0]) == BasicType::reference;
  const Slot result = java_call.run();
  if (thread.pending_exception != Ref::null) return {.exception = std::exchange(thread.pending_exception, Ref::null)};
  if (kind == Call::constructor) return {.object = receiver.ref()};
  return returns_object ? CallOutcome{.object = from_slot<Ref>(result)} : CallOutcome{.number = result};
}

// The result is a jobject if `wants_object`.
Slot call_for(Call kind, bool wants_object, jobject target, jmethodID id, const jvalue* arguments) {
  const RunningScope running;
  Thread& thread = running.thread();
  CallOutcome outcome;
  detail::run_guarded(thread, [&] { outcome = call(thread, kind, target, method_of(id), arguments); });
  if (outcome.exception != Ref::null) thread.pending_exception = outcome.exception;
  return wants_object ? to_slot(JniThread::of(thread).new_local(outcome.object)) : outcome.number;
}

// Ends a variadic function's list after the call, whatever its result type.
struct VariadicList {
  ~VariadicList() { va_end(list); }

  va_list list;
};

// `Target` is jobject or jclass. A nonvirtual call names a class too, which its ID makes needless.
// The first two forms call the third through the table, so that a recording has only that one to log.
template <Call kind, auto arrayed_entry, typename T, typename Target, typename... IgnoredClass>
struct CallForms {
  static T variadic(JNIEnv* env, Target target, IgnoredClass... ignored, jmethodID id, ...) {
    VariadicList arguments;
    va_start(arguments.list, id);
    return listed(env, target, ignored..., id, arguments.list);
  }
  static T listed(JNIEnv* env, Target target, IgnoredClass... ignored, jmethodID id, va_list arguments) {
    return (env->functions->*arrayed_entry)(env, target, ignored..., id, ListedArguments(id, arguments).data());
  }
  static T arrayed(JNIEnv*, Target target, IgnoredClass..., jmethodID id, const jvalue* arguments) {
    [[maybe_unused]] const Slot result = call_for(kind, std::is_same_v<T, jobject>, target, id, arguments);
    if constexpr (!std::is_void_v<T>) return from_slot<T>(result);
  }

  static void fill(JniTable& table, auto& variadic_entry, auto& listed_entry) {
    variadic_entry = variadic;
    listed_entry = listed;
    table.*arrayed_entry = arrayed;
  }
};

template <typename T, auto arrayed_entry>
using Virtual = CallForms<Call::virtual_, arrayed_entry, T, jobject>;
template <typename T, auto arrayed_entry>
using Nonvirtual = CallForms<Call::nonvirtual, arrayed_entry, T, jobject, jclass>;
template <typename T, auto arrayed_entry>
using Static = CallForms<Call::static_, arrayed_entry, T, jclass>;

}  // namespace

void add_call_functions(JniTable& t) {
  using T = JniTable;
  CallForms<Call::constructor, &T::NewObjectA, jobject, jclass>::fill(t, t.NewObject, t.NewObjectV);

  Virtual<jobject, &T::CallObjectMethodA>::fill(t, t.CallObjectMethod, t.CallObjectMethodV);
  Virtual<jboolean, &T::CallBooleanMethodA>::fill(t, t.CallBooleanMethod, t.CallBooleanMethodV);
  Virtual<jbyte, &T::CallByteMethodA>::fill(t, t.CallByteMethod, t.CallByteMethodV);
  Virtual<jchar, &T::CallCharMethodA>::fill(t, t.CallCharMethod, t.CallCharMethodV);
  Virtual<jshort, &T::CallShortMethodA>::fill(t, t.CallShortMethod, t.CallShortMethodV);
  Virtual<jint, &T::CallIntMethodA>::fill(t, t.CallIntMethod, t.CallIntMethodV);
  Virtual<jlong, &T::CallLongMethodA>::fill(t, t.CallLongMethod, t.CallLongMethodV);
  Virtual<jfloat, &T::CallFloatMethodA>::fill(t, t.CallFloatMethod, t.CallFloatMethodV);
  Virtual<jdouble, &T::CallDoubleMethodA>::fill(t, t.CallDoubleMethod, t.CallDoubleMethodV);
  Virtual<void, &T::CallVoidMethodA>::fill(t, t.CallVoidMethod, t.CallVoidMethodV);

  Nonvirtual<jobject, &T::CallNonvirtualObjectMethodA>::fill(t, t.CallNonvirtualObjectMethod,
                                                             t.CallNonvirtualObjectMethodV);
  Nonvirtual<jboolean, &T::CallNonvirtualBooleanMethodA>::fill(t, t.CallNonvirtualBooleanMethod,
                                                               t.CallNonvirtualBooleanMethodV);
  Nonvirtual<jbyte, &T::CallNonvirtualByteMethodA>::fill(t, t.CallNonvirtualByteMethod, t.CallNonvirtualByteMethodV);
  Nonvirtual<jchar, &T::CallNonvirtualCharMethodA>::fill(t, t.CallNonvirtualCharMethod, t.CallNonvirtualCharMethodV);
  Nonvirtual<jshort, &T::CallNonvirtualShortMethodA>::fill(t, t.CallNonvirtualShortMethod,
                                                           t.CallNonvirtualShortMethodV);
  Nonvirtual<jint, &T::CallNonvirtualIntMethodA>::fill(t, t.CallNonvirtualIntMethod, t.CallNonvirtualIntMethodV);
  Nonvirtual<jlong, &T::CallNonvirtualLongMethodA>::fill(t, t.CallNonvirtualLongMethod, t.CallNonvirtualLongMethodV);
  Nonvirtual<jfloat, &T::CallNonvirtualFloatMethodA>::fill(t, t.CallNonvirtualFloatMethod,
                                                           t.CallNonvirtualFloatMethodV);
  Nonvirtual<jdouble, &T::CallNonvirtualDoubleMethodA>::fill(t, t.CallNonvirtualDoubleMethod,
                                                             t.CallNonvirtualDoubleMethodV);
  Nonvirtual<void, &T::CallNonvirtualVoidMethodA>::fill(t, t.CallNonvirtualVoidMethod, t.CallNonvirtualVoidMethodV);

  Static<jobject, &T::CallStaticObjectMethodA>::fill(t, t.CallStaticObjectMethod, t.CallStaticObjectMethodV);
  Static<jboolean, &T::CallStaticBooleanMethodA>::fill(t, t.CallStaticBooleanMethod, t.CallStaticBooleanMethodV);
  Static<jbyte, &T::CallStaticByteMethodA>::fill(t, t.CallStaticByteMethod, t.CallStaticByteMethodV);
  Static<jchar, &T::CallStaticCharMethodA>::fill(t, t.CallStaticCharMethod, t.CallStaticCharMethodV);
  Static<jshort, &T::CallStaticShortMethodA>::fill(t, t.CallStaticShortMethod, t.CallStaticShortMethodV);
  Static<jint, &T::CallStaticIntMethodA>::fill(t, t.CallStaticIntMethod, t.CallStaticIntMethodV);
  Static<jlong, &T::CallStaticLongMethodA>::fill(t, t.CallStaticLongMethod, t.CallStaticLongMethodV);
  Static<jfloat, &T::CallStaticFloatMethodA>::fill(t, t.CallStaticFloatMethod, t.CallStaticFloatMethodV);
  Static<jdouble, &T::CallStaticDoubleMethodA>::fill(t, t.CallStaticDoubleMethod, t.CallStaticDoubleMethodV);
  Static<void, &T::CallStaticVoidMethodA>::fill(t, t.CallStaticVoidMethod, t.CallStaticVoidMethodV);
}

}  // namespace vm

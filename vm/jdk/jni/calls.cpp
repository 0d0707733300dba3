// JNI: calls of methods and constructors. Each comes in three forms: variadic, with a va_list, and with an array.
#include <array>
#include <cstdarg>
#include <vector>

#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/objects/instantiation.hpp"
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

Value value_of_argument(const jvalue& value, BasicType type) {
  switch (type) {
    case BasicType::boolean: return value.z != 0;
    case BasicType::char_: return value.c;
    case BasicType::byte: return value.b;
    case BasicType::short_: return value.s;
    case BasicType::int_: return value.i;
    case BasicType::long_: return value.j;
    case BasicType::float_: return value.f;
    case BasicType::double_: return value.d;
    default: return handle_of(value.l);
  }
}

enum class Call { virtual_, nonvirtual, static_, constructor };

// `target` is the receiver, or the class for the last two kinds.
Value call(Call kind, jobject target, Method* method, const jvalue* arguments) {
  std::vector<Value> values;
  values.reserve(method->argument_slots());
  if (kind == Call::constructor) {
    values.emplace_back(instantiate(klass_of(target)));
  } else if (!method->flags().is_static()) {
    values.emplace_back(require_non_null(handle_of(target)));
  }
  method->signature().for_each_parameter([&](std::string_view parameter) {
    values.push_back(value_of_argument(*arguments++, basic_type_of(parameter[0])));
  });
  if (kind == Call::virtual_ && !method->flags().is_static()) return call_virtual(method, values);
  const Value result = call_java(method, values);
  return kind == Call::constructor ? values[0] : result;
}

template <typename T>
T call_for(Call kind, jobject target, jmethodID id, const jvalue* arguments) {
  return in_vm([&] {
    [[maybe_unused]] const Value result = call(kind, target, method_of(id), arguments);
    if constexpr (std::is_same_v<T, jobject>) {
      return result.handle();
    } else if constexpr (!std::is_void_v<T>) {
      return result.as<T>();
    }
  });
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
    return call_for<T>(kind, target, id, arguments);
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

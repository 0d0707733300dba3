// JNI: calls of methods and constructors. Each comes in three forms: variadic, with a va_list, and with an array.
#include <cstdarg>
#include <vector>

#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/objects/instantiation.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

// Where a call's arguments come from.
class Arguments {
 public:
  virtual Value next(BasicType type) = 0;

 protected:
  ~Arguments() = default;
};

// C has promoted narrow integers to int, and floats to double.
class ListedArguments final : public Arguments {
 public:
  explicit ListedArguments(va_list list) { va_copy(list_, list); }
  ListedArguments(const ListedArguments&) = delete;
  ListedArguments& operator=(const ListedArguments&) = delete;
  ~ListedArguments() { va_end(list_); }

  Value next(BasicType type) override {
    switch (type) {
      case BasicType::boolean: return static_cast<jboolean>(va_arg(list_, jint)) != 0;
      case BasicType::char_: return static_cast<jchar>(va_arg(list_, jint));
      case BasicType::byte: return static_cast<jbyte>(va_arg(list_, jint));
      case BasicType::short_: return static_cast<jshort>(va_arg(list_, jint));
      case BasicType::int_: return va_arg(list_, jint);
      case BasicType::long_: return va_arg(list_, jlong);
      case BasicType::float_: return static_cast<jfloat>(va_arg(list_, jdouble));
      case BasicType::double_: return va_arg(list_, jdouble);
      default: return handle_of(va_arg(list_, jobject));
    }
  }

 private:
  va_list list_;
};

class ArrayArguments final : public Arguments {
 public:
  explicit ArrayArguments(const jvalue* values) : values_(values) {}

  Value next(BasicType type) override {
    const jvalue& value = *values_++;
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

 private:
  const jvalue* values_;
};

enum class Call { virtual_, nonvirtual, static_, constructor };

// `target` is the receiver, or the class for the last two kinds.
Value call(Call kind, jobject target, Method* method, Arguments& arguments) {
  std::vector<Value> values;
  values.reserve(method->argument_slots());
  if (kind == Call::constructor) {
    values.emplace_back(instantiate(klass_of(target)));
  } else if (!method->flags().is_static()) {
    values.emplace_back(require_non_null(handle_of(target)));
  }
  method->signature().for_each_parameter(
      [&](std::string_view parameter) { values.push_back(arguments.next(basic_type_of(parameter[0]))); });
  if (kind == Call::virtual_ && !method->flags().is_static()) return call_virtual(method, values);
  const Value result = call_java(method, values);
  return kind == Call::constructor ? values[0] : result;
}

template <typename T>
T call_for(Call kind, jobject target, jmethodID id, Arguments&& arguments) {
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
template <Call kind, typename T, typename Target, typename... IgnoredClass>
struct Forms {
  static T variadic(JNIEnv*, Target target, IgnoredClass..., jmethodID id, ...) {
    VariadicList arguments;
    va_start(arguments.list, id);
    return call_for<T>(kind, target, id, ListedArguments(arguments.list));
  }
  static T listed(JNIEnv*, Target target, IgnoredClass..., jmethodID id, va_list arguments) {
    return call_for<T>(kind, target, id, ListedArguments(arguments));
  }
  static T arrayed(JNIEnv*, Target target, IgnoredClass..., jmethodID id, const jvalue* arguments) {
    return call_for<T>(kind, target, id, ArrayArguments(arguments));
  }

  static void fill(auto& variadic_entry, auto& listed_entry, auto& arrayed_entry) {
    variadic_entry = variadic;
    listed_entry = listed;
    arrayed_entry = arrayed;
  }
};

template <typename T>
using Virtual = Forms<Call::virtual_, T, jobject>;
template <typename T>
using Nonvirtual = Forms<Call::nonvirtual, T, jobject, jclass>;
template <typename T>
using Static = Forms<Call::static_, T, jclass>;

}  // namespace

void add_call_functions(JniTable& t) {
  Forms<Call::constructor, jobject, jclass>::fill(t.NewObject, t.NewObjectV, t.NewObjectA);

  Virtual<jobject>::fill(t.CallObjectMethod, t.CallObjectMethodV, t.CallObjectMethodA);
  Virtual<jboolean>::fill(t.CallBooleanMethod, t.CallBooleanMethodV, t.CallBooleanMethodA);
  Virtual<jbyte>::fill(t.CallByteMethod, t.CallByteMethodV, t.CallByteMethodA);
  Virtual<jchar>::fill(t.CallCharMethod, t.CallCharMethodV, t.CallCharMethodA);
  Virtual<jshort>::fill(t.CallShortMethod, t.CallShortMethodV, t.CallShortMethodA);
  Virtual<jint>::fill(t.CallIntMethod, t.CallIntMethodV, t.CallIntMethodA);
  Virtual<jlong>::fill(t.CallLongMethod, t.CallLongMethodV, t.CallLongMethodA);
  Virtual<jfloat>::fill(t.CallFloatMethod, t.CallFloatMethodV, t.CallFloatMethodA);
  Virtual<jdouble>::fill(t.CallDoubleMethod, t.CallDoubleMethodV, t.CallDoubleMethodA);
  Virtual<void>::fill(t.CallVoidMethod, t.CallVoidMethodV, t.CallVoidMethodA);

  Nonvirtual<jobject>::fill(t.CallNonvirtualObjectMethod, t.CallNonvirtualObjectMethodV, t.CallNonvirtualObjectMethodA);
  Nonvirtual<jboolean>::fill(t.CallNonvirtualBooleanMethod, t.CallNonvirtualBooleanMethodV,
                             t.CallNonvirtualBooleanMethodA);
  Nonvirtual<jbyte>::fill(t.CallNonvirtualByteMethod, t.CallNonvirtualByteMethodV, t.CallNonvirtualByteMethodA);
  Nonvirtual<jchar>::fill(t.CallNonvirtualCharMethod, t.CallNonvirtualCharMethodV, t.CallNonvirtualCharMethodA);
  Nonvirtual<jshort>::fill(t.CallNonvirtualShortMethod, t.CallNonvirtualShortMethodV, t.CallNonvirtualShortMethodA);
  Nonvirtual<jint>::fill(t.CallNonvirtualIntMethod, t.CallNonvirtualIntMethodV, t.CallNonvirtualIntMethodA);
  Nonvirtual<jlong>::fill(t.CallNonvirtualLongMethod, t.CallNonvirtualLongMethodV, t.CallNonvirtualLongMethodA);
  Nonvirtual<jfloat>::fill(t.CallNonvirtualFloatMethod, t.CallNonvirtualFloatMethodV, t.CallNonvirtualFloatMethodA);
  Nonvirtual<jdouble>::fill(t.CallNonvirtualDoubleMethod, t.CallNonvirtualDoubleMethodV, t.CallNonvirtualDoubleMethodA);
  Nonvirtual<void>::fill(t.CallNonvirtualVoidMethod, t.CallNonvirtualVoidMethodV, t.CallNonvirtualVoidMethodA);

  Static<jobject>::fill(t.CallStaticObjectMethod, t.CallStaticObjectMethodV, t.CallStaticObjectMethodA);
  Static<jboolean>::fill(t.CallStaticBooleanMethod, t.CallStaticBooleanMethodV, t.CallStaticBooleanMethodA);
  Static<jbyte>::fill(t.CallStaticByteMethod, t.CallStaticByteMethodV, t.CallStaticByteMethodA);
  Static<jchar>::fill(t.CallStaticCharMethod, t.CallStaticCharMethodV, t.CallStaticCharMethodA);
  Static<jshort>::fill(t.CallStaticShortMethod, t.CallStaticShortMethodV, t.CallStaticShortMethodA);
  Static<jint>::fill(t.CallStaticIntMethod, t.CallStaticIntMethodV, t.CallStaticIntMethodA);
  Static<jlong>::fill(t.CallStaticLongMethod, t.CallStaticLongMethodV, t.CallStaticLongMethodA);
  Static<jfloat>::fill(t.CallStaticFloatMethod, t.CallStaticFloatMethodV, t.CallStaticFloatMethodA);
  Static<jdouble>::fill(t.CallStaticDoubleMethod, t.CallStaticDoubleMethodV, t.CallStaticDoubleMethodA);
  Static<void>::fill(t.CallStaticVoidMethod, t.CallStaticVoidMethodV, t.CallStaticVoidMethodA);
}

}  // namespace vm

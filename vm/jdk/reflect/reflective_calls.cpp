#include "jdk/reflect/reflective_calls.hpp"

#include "interp/costs/allocations.hpp"
#include "jdk/entry.hpp"
#include "jdk/reflect/member_objects.hpp"
#include "loader/selection.hpp"
#include "object/known_reflection.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

[[noreturn]] void throw_mismatch() { throw_new(known::IllegalArgumentException, "argument type mismatch"); }

// `receiver` is null for a static method.
std::vector<Value> convert_arguments(Handle receiver, Handle types, Handle arguments) {
  const int32_t count = types.length();
  if ((arguments ? arguments.length() : 0) != count) {
    throw_new(known::IllegalArgumentException, "wrong number of arguments");
  }
  std::vector<Value> values;
  values.reserve(count + 1);
  if (receiver) values.emplace_back(receiver);
  for (int32_t i = 0; i < count; i++) {
    const Klass* type = Klass::of_mirror(types.element(i));
    const Handle argument = arguments.element(i);
    if (!type->is_primitive() && argument && !argument.klass()->is_subtype_of(type)) throw_mismatch();
    values.push_back(type->is_primitive() ? unbox_argument(argument, type->value_type()) : argument);
  }
  return values;
}

Value call_target(Method* method, std::span<const Value> arguments) {
  try {
    if (method->flags().is_static()) return call_java(method, arguments);
    check_defaults_agree(arguments[0].handle().klass(), *method);
    return call_virtual(method, arguments);
  } catch (const JavaException&) {
    // The exception is wrapped below, so that no Java code runs inside a C++ handler.
  }
  throw_exception(construct(known::invocation_target_exception_of_cause, {take_pending_exception()}));
}

}  // namespace

Value widen_argument(Value value, BasicType from, BasicType to) {
  const std::optional<Value> widened = widen(value, from, to);
  if (!widened) throw_mismatch();
  return *widened;
}

Value unbox_argument(Handle object, BasicType wanted) {
  if (!object) throw_new(known::IllegalArgumentException);
  const BasicType type = boxed_type(object);
  if (type == BasicType::reference) throw_mismatch();
  return widen_argument(unbox(object, type), type, wanted);
}

Handle invoke_reflected(Handle method, Handle receiver, Handle arguments) {
  Method* target = method_of_reflected(method);
  initialize_class(target->holder());
  if (target->flags().is_static()) {
    receiver = {};
  } else if (!require_non_null(receiver).klass()->is_subtype_of(target->holder())) {
    throw_new(known::IllegalArgumentException, "object is not an instance of declaring class");
  }
  const std::vector<Value> values =
      convert_arguments(receiver, method.get_ref(known::method_parameter_types), arguments);
  return box(target->signature().result_type(), call_target(target, values));
}

Handle construct_reflected(Handle constructor, Handle arguments) {
  Method* target = method_of_reflected(constructor);
  Klass* klass = target->holder();
  initialize_class(klass);
  if (klass->flags().is_abstract()) throw_new(known::InstantiationException, klass->external_name());
  const Handle instance = count_allocation(new_instance(klass));
  call_target(target, convert_arguments(instance, constructor.get_ref(known::constructor_parameter_types), arguments));
  return instance;
}

extern "C" JNIEXPORT jobject JVM_InvokeMethod(JNIEnv*, jobject method, jobject receiver, jobjectArray arguments) {
  return in_vm([&] { return invoke_reflected(handle_of(method), handle_of(receiver), handle_of(arguments)); });
}

extern "C" JNIEXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv*, jobject constructor, jobjectArray arguments) {
  return in_vm([&] { return construct_reflected(handle_of(constructor), handle_of(arguments)); });
}

}  // namespace vm

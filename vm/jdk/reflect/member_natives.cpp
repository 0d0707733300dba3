// java.lang.Class and java.lang.reflect: fields, methods, constructors, parameters and record components.
#include "jdk/entry.hpp"
#include "jdk/reflect/annotations.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/java_values.hpp"
#include "jdk/reflect/member_objects.hpp"
#include "loader/linking.hpp"
#include "loader/loading.hpp"
#include "object/known_reflection.hpp"

namespace vm {
namespace {

Handle declared_fields(Klass* klass, bool public_only) {
  link_class(klass);
  std::vector<Field*> fields;
  for (Field& field : klass->fields()) {
    if (!field.is_injected() && (!public_only || field.flags.is_public())) fields.push_back(&field);
  }
  return new_array_from(known::ReflectedField, fields, reflected_field);
}

enum class Executables : bool { methods, constructors };

Handle declared_executables(Klass* klass, Executables wanted, bool public_only) {
  link_class(klass);
  std::vector<Method*> methods;
  for (Method& method : klass->methods()) {
    const bool is_wanted =
        wanted == Executables::constructors ? method.is_constructor() : method.name().c_str()[0] != '<';
    if (is_wanted && (!public_only || method.flags().is_public())) methods.push_back(&method);
  }
  return new_array_from(wanted == Executables::constructors ? known::ReflectedConstructor : known::ReflectedMethod,
                        methods, reflected_method);
}

Handle new_record_component(const ClassVersion& version, const RecordComponentInfo& info) {
  Klass* record = version.klass();
  const Handle component = new_blank(known::RecordComponent);
  component.set_ref(known::component_class, record->mirror());
  component.set_ref(known::component_name, intern_string(info.name.view()));
  component.set_ref(known::component_type, class_of_descriptor(record, info.descriptor.view())->mirror());
  if (Method* accessor =
          record->find_method(info.name, CountedSymbol(std::string("()").append(info.descriptor.view())))) {
    component.set_ref(known::component_accessor, reflected_method(accessor));
  }
  component.set_ref(known::component_signature, interned_or_null(generic_signature(version.pool(), info.attributes)));
  component.set_ref(known::component_annotations, raw_annotations(version, info.attributes));
  component.set_ref(known::component_type_annotations, raw_type_annotations(version, info.attributes));
  return component;
}

Handle parameters_of(Handle executable) {
  const Method* method = method_of_reflected(executable);
  const ClassVersion::Pin pin = method->holder()->newest_version().pin();
  const ConstantPool& pool = method->holder()->newest_version().pool();
  const std::optional<std::vector<MethodParameter>> parameters = method_parameters(pool, method->newest_info());
  if (!parameters) return {};
  int32_t index = 0;
  return new_array_from(known::Parameter, *parameters, [&](MethodParameter info) {
    // Nothing has checked this attribute. The library turns the exception into a MalformedParametersException.
    if (info.name_index != 0 && pool.tag(info.name_index) != Tag::utf8) {
      throw_new(known::IllegalArgumentException, "Wrong type at constant pool index");
    }
    const Handle parameter = new_blank(known::Parameter);
    if (info.name_index != 0) parameter.set_ref(known::parameter_name, new_string(pool.text(info.name_index)));
    parameter.set<int32_t>(known::parameter_modifiers, info.flags);
    parameter.set_ref(known::parameter_executable, executable);
    parameter.set<int32_t>(known::parameter_index, index++);
    return parameter;
  });
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_GetClassDeclaredFields(JNIEnv*, jclass mirror, jboolean public_only) {
  return in_vm([&] { return declared_fields(klass_of(mirror), public_only); });
}

JNIEXPORT jobject JVM_GetClassDeclaredMethods(JNIEnv*, jclass mirror, jboolean public_only) {
  return in_vm([&] { return declared_executables(klass_of(mirror), Executables::methods, public_only); });
}

JNIEXPORT jobject JVM_GetClassDeclaredConstructors(JNIEnv*, jclass mirror, jboolean public_only) {
  return in_vm([&] { return declared_executables(klass_of(mirror), Executables::constructors, public_only); });
}

JNIEXPORT jobject JVM_GetRecordComponents(JNIEnv*, jclass mirror) {
  return in_vm([&] {
    Klass* klass = klass_of(mirror);
    if (!is_record(klass)) return Handle();
    const ClassVersion& version = klass->newest_version();
    const ClassVersion::Pin pin = version.pin();
    return new_array_from(known::RecordComponent, *record_components(version.file()),
                          [&](const RecordComponentInfo& info) { return new_record_component(version, info); });
  });
}

JNIEXPORT jobject JVM_GetMethodParameters(JNIEnv*, jobject executable) {
  return in_vm([&] { return parameters_of(handle_of(executable)); });
}

JNIEXPORT jobject JVM_GetFieldTypeAnnotations(JNIEnv*, jobject reflected) {
  return in_vm([&] {
    const Field* field = field_of_reflected(handle_of(reflected));
    return raw_type_annotations(field->holder->newest_version(), field->newest_info().attributes);
  });
}

JNIEXPORT jobject JVM_GetMethodTypeAnnotations(JNIEnv*, jobject executable) {
  return in_vm([&] {
    const Method* method = method_of_reflected(handle_of(executable));
    return raw_type_annotations(method->holder()->newest_version(), method->newest_info().attributes);
  });
}

}  // extern "C"
}  // namespace vm

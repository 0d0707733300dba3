// java.lang.reflect's Method, Constructor and Field, to and from the VM's own.
#include "jdk/reflect/member_objects.hpp"
#include "base/format.hpp"
#include "jdk/reflect/annotations.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/java_values.hpp"
#include "loader/loading.hpp"
#include "loader/resolution.hpp"
#include "object/known_reflection.hpp"

namespace vm {
namespace {

// The fields that Method and Constructor each declare.
struct ExecutableLayout {
  const KnownClass& type;
  const KnownField& holder;
  const KnownField& slot;
  const KnownField& parameter_types;
  const KnownField& exception_types;
  const KnownField& modifiers;
  const KnownField& signature;
  const KnownField& annotations;
  const KnownField& parameter_annotations;
};

constexpr ExecutableLayout method_layout{
    known::ReflectedMethod,        known::method_class,           known::method_slot,
    known::method_parameter_types, known::method_exception_types, known::method_modifiers,
    known::method_signature,       known::method_annotations,     known::method_parameter_annotations};

constexpr ExecutableLayout constructor_layout{
    known::ReflectedConstructor,        known::constructor_class,           known::constructor_slot,
    known::constructor_parameter_types, known::constructor_exception_types, known::constructor_modifiers,
    known::constructor_signature,       known::constructor_annotations,     known::constructor_parameter_annotations};

Handle new_executable(const Method& method, const ExecutableLayout& layout) {
  Klass* holder = method.holder();
  ClassVersion& version = holder->newest_version();
  const ClassVersion::Pin pin = version.pin();
  const MethodInfo& info = method.newest_info();
  const Attributes& attributes = info.attributes;
  const Handle object = new_blank(layout.type);
  object.set_ref(layout.holder, holder->mirror());
  object.set<int32_t>(layout.slot, static_cast<int32_t>(method.index()));
  object.set<int32_t>(layout.modifiers, method.flags().bits);
  object.set_ref(layout.parameter_types,
                 new_array_from(known::Class, method.signature().parameters(),
                                [&](std::string_view type) { return class_of_descriptor(holder, type)->mirror(); }));
  object.set_ref(layout.exception_types,
                 new_array_from(known::Class, declared_exception_indices(version.pool(), info),
                                [&](uint16_t index) { return resolve_class(version, index)->mirror(); }));
  object.set_ref(layout.signature, interned_or_null(generic_signature(version.pool(), attributes)));
  object.set_ref(layout.annotations, raw_annotations(version, attributes));
  object.set_ref(layout.parameter_annotations,
                 raw_annotation_attribute(version, attributes, "RuntimeVisibleParameterAnnotations"));
  if (&layout == &method_layout)
    object.set_ref(known::method_annotation_default,
                   raw_annotation_attribute(version, attributes, "AnnotationDefault"));
  return object;
}

template <typename Member>
Member* member_in_slot(std::span<Member> members, int32_t slot) {
  if (static_cast<size_t>(slot) >= members.size()) {
    throw_new(known::InternalError, format("a reflected member has the slot {}, which its class lacks", slot));
  }
  return &members[slot];
}

}  // namespace

Handle reflected_method(Method* method) {
  if (method->name().c_str()[0] == '<') return new_executable(*method, constructor_layout);
  Klass* holder = method->holder();
  const Handle object = new_executable(*method, method_layout);
  object.set_ref(known::method_name, intern_string(method->name().view()));
  object.set_ref(known::method_return_type, class_of_descriptor(holder, method->signature().result())->mirror());
  return object;
}

Handle reflected_field(Field* field) {
  Klass* holder = field->holder;
  const ClassVersion& version = holder->newest_version();
  const ClassVersion::Pin pin = version.pin();
  const Attributes& attributes = field->newest_info().attributes;
  const Handle object = new_blank(known::ReflectedField);
  object.set_ref(known::field_class, holder->mirror());
  object.set<int32_t>(known::field_slot, static_cast<int32_t>(field - holder->fields().data()));
  object.set<int32_t>(known::field_modifiers, field->flags.bits);
  object.set<bool>(known::field_trusted_final, is_trusted_final(*field));
  object.set_ref(known::field_name, intern_string(field->name.view()));
  object.set_ref(known::field_type, class_of_descriptor(holder, field->descriptor.view())->mirror());
  object.set_ref(known::field_signature, interned_or_null(generic_signature(version.pool(), attributes)));
  object.set_ref(known::field_annotations, raw_annotations(version, attributes));
  return object;
}

Method* method_of_reflected(Handle method_or_constructor) {
  const Klass* type = require_non_null(method_or_constructor).klass();
  const ExecutableLayout& layout = type == known::ReflectedMethod.get() ? method_layout : constructor_layout;
  const Klass* holder = Klass::of_mirror(method_or_constructor.get_ref(layout.holder));
  return member_in_slot(holder->methods(), method_or_constructor.get<int32_t>(layout.slot));
}

Field* field_of_reflected(Handle field) {
  Klass* holder = Klass::of_mirror(require_non_null(field).get_ref(known::field_class));
  return member_in_slot(holder->fields(), field.get<int32_t>(known::field_slot));
}

}  // namespace vm

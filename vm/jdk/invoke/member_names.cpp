#include "jdk/invoke/member_names.hpp"

#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/member_objects.hpp"
#include "loader/constants.hpp"
#include "loader/dynamic_linking.hpp"
#include "loader/linking.hpp"
#include "loader/member_resolution.hpp"
#include "loader/members.hpp"
#include "loader/polymorphic.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

// The bits of `flags` above the modifiers.
constexpr int32_t is_method = 0x10000;
constexpr int32_t is_constructor = 0x20000;
constexpr int32_t is_field = 0x40000;
constexpr int32_t caller_sensitive = 0x100000;
constexpr int32_t trusted_final = 0x200000;
constexpr int32_t hidden_member = 0x400000;
constexpr int32_t kind_shift = 24;

int32_t flags_of(Handle member) { return member.get<int32_t>(known::member_name_flags); }

int32_t flags_of(const Method& method) {
  return method.flags().bits | (method.is_constructor() ? is_constructor : is_method) |
         (method.is_caller_sensitive() ? caller_sensitive : 0);
}

ReferenceKind reference_kind(Handle member) { return static_cast<ReferenceKind>(flags_of(member) >> kind_shift & 0xf); }

void describe(Handle member, const Klass* holder, ReferenceKind kind, int32_t flags, uint32_t index) {
  member.set_ref(known::member_name_class, holder->mirror());
  member.set<int32_t>(known::member_name_flags, flags | static_cast<int32_t>(kind) << kind_shift);
  member.set<uint32_t>(known::member_name_vmindex, index);
}

void describe_field(Handle member, const Field& field, bool is_setter) {
  const ReferenceKind getter = field.flags.is_static() ? ReferenceKind::get_static : ReferenceKind::get_field;
  const ReferenceKind setter = field.flags.is_static() ? ReferenceKind::put_static : ReferenceKind::put_field;
  describe(member, field.holder, is_setter ? setter : getter,
           field.flags.bits | is_field | (is_trusted_final(field) ? trusted_final : 0), field.offset);
}

void describe_method(Handle member, const Method& method, const Klass* holder, ReferenceKind kind, uint32_t index) {
  member.set_ref(known::member_name_method, new_resolved_method_name(method));
  describe(member, holder, kind, flags_of(method), index);
}

// The library chooses a linkTo method by the reference kind that is written here. So the kind says how the method is
// really dispatched, and may differ from the one that was asked for.
void describe_call(Handle member, Klass* named, Method* method) {
  Klass* holder = method->holder();
  if (method->flags().has(AccessFlags::static_ | AccessFlags::private_ | AccessFlags::final_) ||
      method->is_constructor() || holder->flags().is_final()) {
    describe_direct_call(member, method);
  } else if (!holder->is_interface()) {
    describe_method(member, *method, holder, ReferenceKind::invoke_virtual, dispatch_word(*method));
  } else if (named->is_interface()) {
    describe_method(member, *method, holder, ReferenceKind::invoke_interface,
                    dispatch_word(holder->selector_for(method)));
  } else {
    describe_method(member, *method, named, ReferenceKind::invoke_virtual, dispatch_word(named->selector_for(method)));
  }
}

void append_descriptor(std::string& text, const Klass* klass) {
  if (klass->is_primitive()) {
    text += descriptor_letter(klass->value_type());
  } else if (klass->is_array()) {
    text += klass->name().view();
  } else {
    text.append("L").append(klass->name().view()).append(";");
  }
}

// Of a Class, a MethodType or a descriptor.
CountedSymbol descriptor_of_type(Handle type) {
  if (type.klass() == known::String.get()) return CountedSymbol(string_text(type));
  std::string text;
  if (type.klass() == known::Class.get()) {
    append_descriptor(text, Klass::of_mirror(type));
    return CountedSymbol(text);
  }
  if (type.klass() != known::MethodType.get()) throw_new(known::InternalError, "a MemberName has an unrecognized type");
  const Handle parameters = type.get_ref(known::method_type_parameters);
  text += '(';
  for (int32_t i = 0; i < parameters.length(); i++) append_descriptor(text, Klass::of_mirror(parameters.element(i)));
  text += ')';
  append_descriptor(text, Klass::of_mirror(type.get_ref(known::method_type_result)));
  return CountedSymbol(text);
}

bool resolve_as_field(Handle member, MemberReference reference, bool quiet_if_absent) {
  if (quiet_if_absent && lookup_field(reference.named, reference.name, reference.descriptor) == nullptr) return false;
  // The library checks access to a field, and that its type is visible.
  reference.from = nullptr;
  const ReferenceKind kind = reference_kind(member);
  describe_field(member, *resolve_field_reference(reference, Effort::full),
                 kind == ReferenceKind::put_field || kind == ReferenceKind::put_static);
  return true;
}

bool resolve_as_method(Handle member, const MemberReference& reference, bool quiet_if_absent) {
  Klass* named = reference.named;
  const Method* polymorphic = find_polymorphic_method(named, reference.name);
  Method* linker = polymorphic != nullptr ? linker_method(*polymorphic, reference.descriptor) : nullptr;
  if (polymorphic != nullptr && reference.name == "linkToNative" && !known::has_foreign_linker) {
    throw_new(known::UnsupportedOperationException, "this VM does not have the incubating foreign function API");
  }
  // The library handles the polymorphic methods that are not linkers before it asks.
  const bool exists = polymorphic != nullptr ? linker != nullptr
                                             : lookup_method(named, reference.name, reference.descriptor) != nullptr;
  if (!exists || reference.name == "<clinit>"_symbol) {
    if (quiet_if_absent) return false;
    throw_new(known::NoSuchMethodError, missing_method_message(reference));
  }

  const ReferenceKind kind = reference_kind(member);
  Method* method = resolve_call_of_handle(reference, kind);
  if (linker != nullptr) method = linker;
  if (kind == ReferenceKind::invoke_special || kind == ReferenceKind::new_invoke_special) {
    describe_direct_call(member, method);
  } else {
    describe_call(member, named, method);
  }
  return true;
}

const Field* field_named_by(Handle member) {
  const bool is_static = (flags_of(member) & AccessFlags::static_) != 0;
  const auto offset = member.get<uint32_t>(known::member_name_vmindex);
  for (const Field& field : Klass::of_mirror(member.get_ref(known::member_name_class))->fields()) {
    if (field.offset == offset && field.flags.is_static() == is_static) return &field;
  }
  return nullptr;
}

}  // namespace

Handle new_resolved_method_name(const Method& method) {
  const Handle resolved = new_instance(known::ResolvedMethodName);
  resolved.set<LowAddress>(known::resolved_method_vmtarget, low_address(&method));
  resolved.set_ref(*known::resolved_method_vmholder, method.holder()->mirror());
  return resolved;
}

int32_t frame_flags_of(const Method& method) { return flags_of(method) | (method.is_hidden() ? hidden_member : 0); }

void describe_reflected(Handle member_name, Handle reflected) {
  if (reflected.klass() == known::ReflectedField.get()) {
    describe_field(member_name, *field_of_reflected(reflected), false);
  } else if (Method* method = method_of_reflected(reflected); !is_signature_polymorphic(*method)) {
    describe_call(member_name, method->holder(), method);
  }
}

void describe_direct_call(Handle member_name, Method* method) {
  const ReferenceKind kind = method->flags().is_static() ? ReferenceKind::invoke_static : ReferenceKind::invoke_special;
  describe_method(member_name, *method, method->holder(), kind, 0);
}

bool resolve_member_name(Handle member_name, Klass* caller, bool quiet_if_absent) {
  if (method_of_member_name(member_name) != nullptr) return true;
  const Handle mirror = member_name.get_ref(known::member_name_class);
  const Handle name = member_name.get_ref(known::member_name_name);
  const Handle type = member_name.get_ref(known::member_name_type);
  if (!mirror || !name || !type) throw_new(known::IllegalArgumentException, "nothing to resolve");
  Klass* named = Klass::of_mirror(mirror);
  if (named->is_array()) named = known::Object;
  link_class(named);
  const CountedSymbol member(string_text(name));
  const CountedSymbol descriptor = descriptor_of_type(type);
  const MemberReference reference{caller, named, member, descriptor};
  return names_field(member_name) ? resolve_as_field(member_name, reference, quiet_if_absent)
                                  : resolve_as_method(member_name, reference, quiet_if_absent);
}

void expand_member_name(Handle member_name) {
  NameAndType member;
  if (const Method* method = method_of_member_name(member_name)) {
    member = {method->name(), method->descriptor()};
  } else if (const Field* field = names_field(member_name) ? field_named_by(member_name) : nullptr) {
    member = {field->name, field->descriptor};
  } else {
    throw_new(known::InternalError, "nothing to expand");
  }
  const auto fill = [&](uint32_t offset, Symbol text) {
    if (member_name.get<Ref>(offset) == Ref::null) member_name.set_ref(offset, intern_string(text.view()));
  };
  fill(known::member_name_name, member.name);
  fill(known::member_name_type, member.descriptor);
}

bool names_field(Handle member_name) { return (flags_of(member_name) & is_field) != 0; }

bool dispatches(Handle member_name) {
  const ReferenceKind kind = reference_kind(member_name);
  return kind == ReferenceKind::invoke_virtual || kind == ReferenceKind::invoke_interface;
}

}  // namespace vm

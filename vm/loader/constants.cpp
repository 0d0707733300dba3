#include "loader/constants.hpp"

#include "base/format.hpp"
#include "loader/access.hpp"
#include "loader/constraints.hpp"
#include "loader/dynamic_linking.hpp"
#include "loader/linkage.hpp"
#include "loader/linking.hpp"
#include "loader/loading.hpp"
#include "loader/member_resolution.hpp"
#include "object/known_reflection.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

// `reference` for an entry that is not a number.
BasicType number_type(Tag tag) {
  switch (tag) {
    case Tag::integer: return BasicType::int_;
    case Tag::float_: return BasicType::float_;
    case Tag::long_: return BasicType::long_;
    case Tag::double_: return BasicType::double_;
    default: return BasicType::reference;
  }
}

// JVMS 5.4.3.5 resolves the member before its type, so a missing member is reported before a missing class.
Handle make_method_handle(ClassVersion& from, MethodHandleRef handle) {
  const ConstantPool& pool = from.pool();
  const bool is_field = resolve_method_of_handle(from, handle) == nullptr;
  const Klass* named = resolve_class(from, pool.class_index(handle.member_index));
  const NameAndType member = pool.name_and_type(handle.member_index);
  const Handle type = is_field ? resolve_field_type(from.klass(), member.descriptor.view())
                               : resolve_method_type(from.klass(), member.descriptor);
  return call_java(known::link_method_handle_constant, {from.klass()->mirror(), int32_t{handle.kind}, named->mirror(),
                                                        intern_string(member.name.view()), type})
      .handle();
}

Handle make_object(ClassVersion& from, uint16_t index) {
  const ConstantPool& pool = from.pool();
  switch (pool.tag(index)) {
    case Tag::string: return intern_string(pool.string(index));
    case Tag::method_type: return resolve_method_type(from.klass(), pool.method_type(index));
    case Tag::method_handle: return make_method_handle(from, pool.method_handle(index));
    default: return compute_dynamic_constant(from, index);
  }
}

// For every entry but a number. A dynamic constant of a primitive type is kept in its box.
const Ref* resolve_root(ClassVersion& from, uint16_t index) {
  if (from.pool().tag(index) == Tag::class_) return from_low<Ref>(resolve_class(from, index)->mirror_cell);
  Linkage& linkage = Linkage::of(from);
  return linkage.resolve<const Ref>(linkage.entry(index), [&] { return linkage.add_root(make_object(from, index)); });
}

}  // namespace

Constant resolve_constant(ClassVersion& from, uint16_t index) {
  const ConstantPool& pool = from.pool();
  if (number_type(pool.tag(index)) != BasicType::reference) return {.bits = pool.bits(index)};
  const Ref* root = resolve_root(from, index);
  if (pool.tag(index) != Tag::dynamic) return {.root = root};
  const BasicType type = basic_type_of(pool.name_and_type(index).descriptor.view()[0]);
  if (type == BasicType::reference) return {.root = root};
  return {.bits = unbox(Handle::of_cell(root), type).bits()};
}

std::optional<Constant> try_resolve_constant(ClassVersion& from, uint16_t index) {
  const Tag tag = from.pool().tag(index);
  const bool is_settled = tag == Tag::class_ ? try_resolve_class(from, index) != nullptr
                                             : number_type(tag) != BasicType::reference ||
                                                   Linkage::of(from).entry(index).find<const Ref>() != nullptr;
  return is_settled ? std::optional(resolve_constant(from, index)) : std::nullopt;
}

Handle resolve_boxed_constant(ClassVersion& from, uint16_t index) {
  const ConstantPool& pool = from.pool();
  const BasicType type = number_type(pool.tag(index));
  return type != BasicType::reference ? box(type, pool.bits(index)) : Handle::of_cell(resolve_root(from, index));
}

Handle resolve_field_type(Klass* from, std::string_view descriptor) {
  Klass* klass = class_of_descriptor(from, descriptor);
  check_package_access(from, from->loader(), klass);
  check_class_access(from, klass);
  return klass->mirror();
}

MethodClasses resolve_classes_of(Klass* from, Symbol descriptor) {
  MethodClasses classes;
  const auto resolve = [&](std::string_view type) { return Klass::of_mirror(resolve_field_type(from, type)); };
  classes.result = resolve(MethodDescriptor(descriptor.view()).for_each_parameter([&](std::string_view parameter) {
    classes.parameters.push_back(resolve(parameter));
  }));
  return classes;
}

Handle resolve_method_type(Klass* from, Symbol descriptor) {
  const MethodClasses classes = resolve_classes_of(from, descriptor);
  const Handle types = new_array_of(known::Class, static_cast<int32_t>(classes.parameters.size()));
  for (size_t i = 0; i < classes.parameters.size(); i++) types.set_element(i, classes.parameters[i]->mirror());
  return call_java(known::find_method_handle_type, {classes.result->mirror(), types}).handle();
}

Method* resolve_method_of_handle(ClassVersion& from, MethodHandleRef handle) {
  const ConstantPool& pool = from.pool();
  Klass* named = resolve_class(from, pool.class_index(handle.member_index));
  const NameAndType member = pool.name_and_type(handle.member_index);
  const Tag tag = pool.tag(handle.member_index);
  if (tag != Tag::field_ref && named->is_interface() != (tag == Tag::interface_method_ref)) {
    throw_new(known::IncompatibleClassChangeError,
              format("Inconsistent constant pool data in class {}: the method handle for {}.{} needs {} constant",
                     from.klass()->external_name(), named->external_name(), member.name.view(),
                     named->is_interface() ? "an InterfaceMethodref" : "a Methodref"));
  }
  link_class(named);
  if (const ReferenceKind kind{handle.kind}; kind > ReferenceKind::put_static)
    return resolve_call_of_handle({from.klass(), named, member.name, member.descriptor}, kind);
  // The library checks access to a field, later.
  const Field* field = resolve_field_reference({nullptr, named, member.name, member.descriptor}, Effort::full);
  constrain_access(from.klass(), *field, Effort::full);
  return nullptr;
}

}  // namespace vm

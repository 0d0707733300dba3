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
void resolve_member_of_handle(const MemberReference& reference, ReferenceKind kind) {
  link_class(reference.named);
  if (kind > ReferenceKind::put_static) {
    resolve_call_of_handle(reference, kind);
  } else {
    // The library checks access to a field, later.
    const Field* field =
        resolve_field_reference({nullptr, reference.named, reference.name, reference.descriptor}, Effort::full);
    constrain_access(reference.from, *field, Effort::full);
  }
}

Handle make_method_handle(Klass* from, MethodHandleRef handle) {
  const ConstantPool& pool = from->file().pool;
  Klass* named = resolve_class(from, pool.class_index(handle.member_index));
  const NameAndType member = pool.name_and_type(handle.member_index);
  const Tag tag = pool.tag(handle.member_index);
  if (tag != Tag::field_ref && named->is_interface() != (tag == Tag::interface_method_ref)) {
    throw_new(known::IncompatibleClassChangeError,
              format("Inconsistent constant pool data in class {}: the method handle for {}.{} needs {} constant",
                     from->external_name(), named->external_name(), member.name.view(),
                     named->is_interface() ? "an InterfaceMethodref" : "a Methodref"));
  }
  resolve_member_of_handle({from, named, member.name, member.descriptor}, static_cast<ReferenceKind>(handle.kind));
  const Handle type = tag == Tag::field_ref ? resolve_field_type(from, member.descriptor.view())
                                            : resolve_method_type(from, member.descriptor);
  return call_java(known::link_method_handle_constant,
                   {from->mirror(), int32_t{handle.kind}, named->mirror(), intern_string(member.name.view()), type})
      .handle();
}

Handle make_object(Klass* from, uint16_t index) {
  const ConstantPool& pool = from->file().pool;
  switch (pool.tag(index)) {
    case Tag::string: return intern_string(pool.string(index));
    case Tag::method_type: return resolve_method_type(from, pool.method_type(index));
    case Tag::method_handle: return make_method_handle(from, pool.method_handle(index));
    default: return compute_dynamic_constant(from, index);
  }
}

// For every entry but a number. A dynamic constant of a primitive type is kept in its box.
const Ref* resolve_root(Klass* from, uint16_t index) {
  if (from->file().pool.tag(index) == Tag::class_) return from_low<Ref>(resolve_class(from, index)->mirror_cell);
  Linkage& linkage = Linkage::of(from);
  return linkage.resolve<const Ref>(linkage.entry(index),
                                    [&] { return from->loader_data().add_root(make_object(from, index)); });
}

}  // namespace

Constant resolve_constant(Klass* from, uint16_t index) {
  const ConstantPool& pool = from->file().pool;
  if (number_type(pool.tag(index)) != BasicType::reference) return {.bits = pool.bits(index)};
  const Ref* root = resolve_root(from, index);
  if (pool.tag(index) != Tag::dynamic) return {.root = root};
  const BasicType type = basic_type_of(pool.name_and_type(index).descriptor.view()[0]);
  if (type == BasicType::reference) return {.root = root};
  return {.bits = unbox(Handle::of_cell(root), type).bits()};
}

std::optional<Constant> try_resolve_constant(Klass* from, uint16_t index) {
  const Tag tag = from->file().pool.tag(index);
  const bool is_settled = tag == Tag::class_ ? try_resolve_class(from, index) != nullptr
                                             : number_type(tag) != BasicType::reference ||
                                                   Linkage::of(from).entry(index).find<const Ref>() != nullptr;
  return is_settled ? std::optional(resolve_constant(from, index)) : std::nullopt;
}

Handle resolve_boxed_constant(Klass* from, uint16_t index) {
  const ConstantPool& pool = from->file().pool;
  const BasicType type = number_type(pool.tag(index));
  return type != BasicType::reference ? box(type, pool.bits(index)) : Handle::of_cell(resolve_root(from, index));
}

Handle resolve_field_type(Klass* from, std::string_view descriptor) {
  Klass* klass = class_of_descriptor(from, descriptor);
  check_package_access(from, from->loader(), klass);
  check_class_access(from, klass);
  return klass->mirror();
}

Handle resolve_method_type(Klass* from, Symbol descriptor) {
  const MethodDescriptor signature(descriptor.view());
  const std::vector<std::string_view> parameters = signature.parameters();
  const Handle types = new_array_of(known::Class, static_cast<int32_t>(parameters.size()));
  for (size_t i = 0; i < parameters.size(); i++) types.set_element(i, resolve_field_type(from, parameters[i]));
  return call_java(known::find_method_handle_type, {resolve_field_type(from, signature.result()), types}).handle();
}

}  // namespace vm

// Classes, fields and calls. constants.cpp has what ldc loads.
#include "loader/resolution.hpp"

#include "base/format.hpp"
#include "loader/access.hpp"
#include "loader/dynamic_linking.hpp"
#include "loader/linkage.hpp"
#include "loader/loading.hpp"
#include "loader/member_resolution.hpp"
#include "loader/module_table.hpp"
#include "loader/polymorphic.hpp"

namespace vm {
namespace {

// This is the only way to name a hidden class.
bool names_itself(const ClassVersion& version, Symbol name) { return name == version.file().name; }

Klass* named_class(ClassVersion& from, uint16_t member_index, Effort effort) {
  const uint16_t index = from.pool().class_index(member_index);
  return effort == Effort::full ? resolve_class(from, index) : try_resolve_class(from, index);
}

// A member's failure need not be remembered: once its class is resolved, every attempt fails alike.
template <typename Member, typename Resolve>
Member* member_at(ClassVersion& from, uint16_t index, Effort effort, Resolve resolve) {
  Outcome& outcome = Linkage::of(from).entry(index);
  if (auto* member = outcome.find<Member>()) return member;
  Klass* named = named_class(from, index, effort);
  if (named == nullptr) return nullptr;
  const NameAndType member = from.pool().name_and_type(index);
  return outcome.settle(resolve(MemberReference{from.klass(), named, member.name, member.descriptor}));
}

const Field* check_final_store(const Method& from, const Field& field, Effort effort) {
  constexpr uint16_t java_9 = 53;
  const Symbol initializer = field.flags.is_static() ? "<clinit>"_symbol : "<init>"_symbol;
  const bool is_own = field.holder == from.holder();
  if (is_own && (from.name() == initializer || from.file().major_version < java_9)) return &field;
  return fail(effort, known::IllegalAccessError, [&] {
    const std::string culprit =
        is_own ? format("method ({}) than the initializer method {} ", from.name().view(), initializer.view())
               : format("class ({}) than the field's declaring class", from.holder()->external_name());
    return format("Update to {} final field {}.{} attempted from a different {}",
                  field.flags.is_static() ? "static" : "non-static", field.holder->external_name(), field.name.view(),
                  culprit);
  });
}

const Field* link_field(Method* from, Bytecode code, uint16_t index, Effort effort) {
  const Field* field = member_at<Field>(from->version(), index, effort, [&](const MemberReference& reference) {
    return resolve_field_reference(reference, effort);
  });
  if (field == nullptr) return nullptr;
  const bool wants_static = !info(code).has_receiver();
  if (field->flags.is_static() != wants_static) {
    return fail(effort, known::IncompatibleClassChangeError, [&] {
      return format("Expected {} field {}.{}", wants_static ? "static" : "non-static",
                    named_class(from->version(), index, effort)->external_name(), field->name.view());
    });
  }
  const bool is_store = info(code).kind == BytecodeKind::field_store;
  return is_store && field->flags.is_final() ? check_final_store(*from, *field, effort) : field;
}

std::optional<CallTarget> link_invoke(Method* from, uint32_t bci, Effort effort) {
  const Instruction instruction = from->code().at(bci);
  const uint16_t index = instruction.pool_index();
  if (instruction.code() == Bytecode::invokedynamic) return link_dynamic_call(from, bci, effort);

  ClassVersion& version = from->version();
  const bool expects_interface = version.pool().tag(index) == Tag::interface_method_ref;
  Method* method = member_at<Method>(version, index, effort, [&](const MemberReference& reference) -> Method* {
    if (instruction.code() == Bytecode::invokestatic && reference.named->is_interface() != expects_interface) {
      return fail(effort, known::IncompatibleClassChangeError, [&] {
        return format("Method {} must be {} constant",
                      quoted_method(reference.named, reference.name, reference.descriptor),
                      expects_interface ? "Methodref" : "InterfaceMethodref");
      });
    }
    return resolve_method_reference(reference, expects_interface, effort);
  });
  if (method == nullptr) return std::nullopt;
  Klass* named = named_class(version, index, effort);
  const std::optional<CallTarget> target = link_call(instruction.code(), from->holder(), named, method, effort);
  const bool is_polymorphic = target && named == method->holder() && is_signature_polymorphic(*method);
  return is_polymorphic ? link_polymorphic_call(version, index, *method, effort) : target;
}

}  // namespace

Klass* resolve_class(ClassVersion& from, uint16_t index) {
  Linkage& linkage = Linkage::of(from);
  return linkage.resolve<Klass>(linkage.entry(index), [&] {
    const Symbol name = from.pool().class_name(index);
    if (names_itself(from, name)) return from.klass();
    Klass* klass = load_class(from.klass()->loader(), name);
    check_package_access(from.klass(), from.klass()->loader(), klass);
    check_class_access(from.klass(), klass);
    return klass;
  });
}

Klass* try_resolve_class(ClassVersion& from, uint16_t index) {
  Outcome& outcome = Linkage::of(from).entry(index);
  if (auto* klass = outcome.find<Klass>()) return klass;
  const Symbol name = from.pool().class_name(index);
  if (names_itself(from, name)) return outcome.settle(from.klass());
  if (!from.klass()->loader().is_boot() && has_security_manager()) return nullptr;
  Klass* klass = predict_class(from.klass()->loader(), name);
  return klass != nullptr && can_access_class(from.klass(), klass) ? outcome.settle(klass) : nullptr;
}

const Field* resolve_field(Method* from, Bytecode code, uint16_t index) {
  return link_field(from, code, index, Effort::full);
}

const Field* try_resolve_field(Method* from, Bytecode code, uint16_t index) {
  return link_field(from, code, index, Effort::speculative);
}

CallTarget resolve_call(Method* from, uint32_t bci) { return *link_invoke(from, bci, Effort::full); }

std::optional<CallTarget> try_resolve_call(Method* from, uint32_t bci) {
  return link_invoke(from, bci, Effort::speculative);
}

std::string class_cast_message(Klass* actual, Klass* wanted) {
  return format("class {} cannot be cast to class {} ({})", actual->external_name(), wanted->external_name(),
                whereabouts(actual, wanted));
}

}  // namespace vm

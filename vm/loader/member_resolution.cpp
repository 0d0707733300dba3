#include "loader/member_resolution.hpp"

#include "base/format.hpp"
#include "loader/access.hpp"
#include "loader/constraints.hpp"
#include "loader/members.hpp"
#include "loader/module_table.hpp"
#include "loader/polymorphic.hpp"
#include "loader/selection.hpp"
#include "object/known_releases.hpp"

namespace vm {
namespace {

std::string access_message(Klass* from, Klass* holder, AccessFlags flags, const std::string& member) {
  return format("class {} tried to access {}{}{} ({})", from->external_name(), flags.is_abstract() ? "abstract " : "",
                flags.is_private()     ? "private "
                : flags.is_protected() ? "protected "
                                       : "",
                member, whereabouts(from, holder));
}

Method* check_staticness(Bytecode code, Method* method, Effort effort) {
  if (method->flags().is_static() == (code == Bytecode::invokestatic)) return method;
  return fail(effort, known::IncompatibleClassChangeError, [&] {
    const char* expectation = code == Bytecode::invokestatic    ? "Expected static"
                              : code == Bytecode::invokevirtual ? "Expecting non-static"
                                                                : "Expected instance not static";
    return format("{} method '{}'", expectation, method->to_string());
  });
}

CallTarget through_selector(Klass* named, Method* method) {
  return {CallTarget::Dispatch::selector, method, &named->selector_for(method)};
}

CallTarget virtual_target(Klass* named, Method* method) {
  if (method->holder()->is_interface()) return through_selector(named, method);
  const bool is_bound = method->flags().has(AccessFlags::private_ | AccessFlags::final_) || named->flags().is_final();
  return {is_bound ? CallTarget::Dispatch::direct : CallTarget::Dispatch::vtable, method};
}

Bytecode instruction_for(ReferenceKind kind) {
  switch (kind) {
    case ReferenceKind::invoke_virtual: return Bytecode::invokevirtual;
    case ReferenceKind::invoke_static: return Bytecode::invokestatic;
    case ReferenceKind::invoke_interface: return Bytecode::invokeinterface;
    default: return Bytecode::invokespecial;
  }
}

std::string missing_field_message(const MemberReference& reference) {
  if (!known::missing_field_is_described) return std::string(reference.name.view());
  return format("Class {} does not have member field '{} {}'", reference.named->external_name(),
                source_name_of_descriptor(reference.descriptor.view()), reference.name.view());
}

}  // namespace

std::string quoted_method(const Klass* klass, Symbol name, Symbol descriptor) {
  std::string parameters;
  const std::string_view result = MethodDescriptor(descriptor.view()).for_each_parameter([&](std::string_view type) {
    parameters += (parameters.empty() ? "" : ", ") + source_name_of_descriptor(type);
  });
  return format("'{} {}.{}({})'", source_name_of_descriptor(result), klass->external_name(), name.view(), parameters);
}

// The message differs for a constructor that only a superclass has.
std::string missing_method_message(const MemberReference& reference) {
  std::string method = quoted_method(reference.named, reference.name, reference.descriptor);
  if (reference.name != "<init>"_symbol) return method;
  const std::string holder = reference.named->external_name();
  for (const Klass* super = reference.named->super(); super != nullptr; super = super->super()) {
    if (super->find_method(reference.name, reference.descriptor) == nullptr) continue;
    return format("{}: method {} not found", holder, method.erase(method.find(' ') + 1, holder.size() + 1));
  }
  return method;
}

Field* resolve_field_reference(const MemberReference& reference, Effort effort) {
  Klass* from = reference.from;
  Field* field = lookup_field(reference.named, reference.name, reference.descriptor);
  if (field == nullptr) return fail(effort, known::NoSuchFieldError, [&] { return missing_field_message(reference); });
  if (from == nullptr) return field;
  if (!can_access_member(from, reference.named, field->holder, field->flags, effort)) {
    return fail(effort, known::IllegalAccessError, [&] {
      return access_message(from, field->holder, field->flags,
                            format("field {}.{}", field->holder->external_name(), field->name.view()));
    });
  }
  return constrain_access(from, *field, effort) ? field : nullptr;
}

Method* resolve_method_reference(const MemberReference& reference, bool expects_interface, Effort effort) {
  Klass* from = reference.from;
  Klass* named = reference.named;
  if (named->is_interface() != expects_interface) {
    return fail(effort, known::IncompatibleClassChangeError, [&] {
      return expects_interface ? format("Found class {}, but interface was expected", named->external_name())
                               : format("Found interface {}, but class was expected", named->external_name());
    });
  }
  Method* method = find_polymorphic_method(named, reference.name);
  if (method == nullptr) method = lookup_method(named, reference.name, reference.descriptor);
  if (method == nullptr) {
    return fail(effort, known::NoSuchMethodError, [&] { return missing_method_message(reference); });
  }
  if (from == nullptr) return method;
  const bool is_array_clone = named->is_array() && reference.name == "clone"_symbol;
  if (!is_array_clone && !can_access_member(from, named, method->holder(), method->flags(), effort)) {
    return fail(effort, known::IllegalAccessError, [&] {
      return access_message(from, method->holder(), method->flags(), format("method '{}'", method->to_string()));
    });
  }
  return constrain_call(from, *method, effort) ? method : nullptr;
}

std::optional<CallTarget> link_call(Bytecode code, Klass* from, Klass* named, Method* resolved, Effort effort) {
  Method* method = check_staticness(code, resolved, effort);
  if (method != nullptr && code == Bytecode::invokespecial) method = select_special(from, named, method, effort);
  if (method == nullptr) return std::nullopt;
  // Even for a private or final method, since only the selector checks that the receiver has the interface.
  if (code == Bytecode::invokeinterface) return through_selector(named, method);
  if (code == Bytecode::invokevirtual) return virtual_target(named, method);
  return CallTarget{CallTarget::Dispatch::direct, method};
}

Method* resolve_call_of_handle(const MemberReference& reference, ReferenceKind kind) {
  const Bytecode code = instruction_for(kind);
  const bool expects_interface =
      code == Bytecode::invokeinterface || (code != Bytecode::invokevirtual && reference.named->is_interface());
  Method* resolved = resolve_method_reference(reference, expects_interface, Effort::full);
  return link_call(code, reference.from, reference.named, resolved, Effort::full)->method;
}

}  // namespace vm

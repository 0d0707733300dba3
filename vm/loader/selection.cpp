#include "loader/selection.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "loader/access.hpp"
#include "loader/constraints.hpp"
#include "loader/loader.hpp"
#include "loader/members.hpp"
#include "loader/resolution.hpp"
#include "object/known_releases.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

std::string missing_implementation(const Klass* receiver, const Method& resolved, const Method* selected = nullptr) {
  const Klass* holder = resolved.holder();
  std::string method = resolved.to_string();
  method.erase(method.find(' ') + 1, holder->external_name().size() + 1);
  const char* kind = holder->is_interface() ? "interface" : holder->flags().is_abstract() ? "abstract class" : "class";
  const std::string message =
      format("Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.",
             receiver->external_name(), resolved.flags().is_abstract() ? "abstract " : "", method, kind,
             holder->external_name());
  if (selected == nullptr || selected == &resolved) return message;
  return format("{} Selected method is 'abstract {}'.", message, selected->to_string());
}

// The method that the newest frame's invoke instruction names, or `selected` if a method handle or JNI made the call.
const Method& resolved_by_caller(const Method& selected) {
  const FrameIterator caller;
  if (caller.done() || !caller->has_bci()) return selected;
  if (caller->method->code().at(caller->bci()).code() != Bytecode::invokevirtual) return selected;
  const std::optional<CallTarget> target = try_resolve_call(caller->method, caller->bci());
  return target && target->method->name() == selected.name() ? *target->method : selected;
}

// HotSpot once reported a conflict to invokeinterface as an AbstractMethodError, one kind of the specified error.
Method* select_default(Klass* receiver, const Method& resolved, bool through_interface, Effort effort) {
  std::vector<Method*> defaults = most_specific_interface_methods(receiver, resolved.name(), resolved.descriptor());
  std::erase_if(defaults, [](const Method* method) { return method->flags().is_abstract(); });
  if (defaults.size() == 1) return defaults.front();
  if (defaults.empty() || (through_interface && known::default_conflict_is_abstract_method_error)) {
    return fail(effort, known::AbstractMethodError, [&] { return missing_implementation(receiver, resolved); });
  }
  return fail(effort, known::IncompatibleClassChangeError, [&] {
    std::string message = "Conflicting default methods:";
    for (const Method* method : defaults) {
      message += format(" {}.{}", method->holder()->name().view(), method->name().view());
    }
    return message;
  });
}

// `resolved` is public or private, as all that a selector can name are.
Method* select(Klass* receiver, const Klass* named, Method* resolved) {
  if (!receiver->is_subtype_of(named)) {
    throw_new(known::IncompatibleClassChangeError, format("Class {} does not implement the requested interface {}",
                                                          receiver->external_name(), named->external_name()));
  }
  if (resolved->flags().is_private()) return resolved;
  Method* method = find_in_classes(receiver, *resolved, AccessFlags::static_ | AccessFlags::private_);
  if (method == nullptr) method = select_default(receiver, *resolved, named->is_interface(), Effort::full);
  if (named->is_interface() && !method->flags().is_public()) {
    throw_new(known::IllegalAccessError, format("'{}'", method->to_string()));
  }
  if (method->flags().is_abstract()) {
    throw_new(known::AbstractMethodError, missing_implementation(receiver, *resolved, method));
  }
  return method;
}

bool may_call_special_in_interface(const Klass* from, const Klass* interface) {
  const auto direct = from->interfaces();
  return from == interface || std::find(direct.begin(), direct.end(), interface) != direct.end() ||
         is_reflection_accessor(from);
}

}  // namespace

Method* Loader::select_method(Klass* receiver, const Selector& selector) {
  return select(receiver, selector.named_class(), selector.method());
}

Method* find_implementation(Klass* receiver, const Method& like) {
  Method* method = find_in_classes(receiver, like, AccessFlags::static_ | AccessFlags::private_);
  if (method == nullptr) method = select_default(receiver, like, true, Effort::speculative);
  return method != nullptr && method->flags().is_public() && !method->flags().is_abstract() ? method : nullptr;
}

void check_defaults_agree(Klass* receiver, const Method& method) {
  if (!method.holder()->is_interface() || method.flags().is_private()) return;
  if (find_in_classes(receiver, method, AccessFlags::static_ | AccessFlags::private_) != nullptr) return;
  select_default(receiver, method, false, Effort::full);
}

void throw_abstract_method_error(const Klass* receiver, const Method& selected) {
  throw_new(known::AbstractMethodError, missing_implementation(receiver, resolved_by_caller(selected), &selected));
}

Method* select_special(Klass* from, Klass* named, Method* resolved, Effort effort) {
  if (resolved->is_constructor()) return resolved;
  if (from != nullptr && named->is_interface() && !may_call_special_in_interface(from, named)) {
    return fail(effort, known::IncompatibleClassChangeError, [&] {
      return format("Interface method reference: '{}', is in an indirect superinterface of {}", resolved->to_string(),
                    from->external_name());
    });
  }
  const bool is_super_call = from != nullptr && !named->is_interface() && from != named && from->is_subtype_of(named);
  Klass* start = is_super_call ? from->super() : named;
  Method* method = find_in_classes(start, *resolved, AccessFlags::static_);
  if (method != nullptr && start->is_interface() && method->holder() != start && !method->flags().is_public()) {
    method = nullptr;  // An interface inherits only Object's public methods.
  }
  if (method == nullptr) method = select_default(start, *resolved, false, effort);
  if (method == nullptr) return nullptr;
  if (method != resolved && from != nullptr && !constrain_call(from, *method, effort)) return nullptr;
  if (method->flags().is_abstract()) {
    return fail(effort, known::AbstractMethodError, [&] { return format("'{}'", method->to_string()); });
  }
  return method;
}

}  // namespace vm

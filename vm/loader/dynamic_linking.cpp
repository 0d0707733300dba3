#include "loader/dynamic_linking.hpp"

#include "base/format.hpp"
#include "loader/constants.hpp"
#include "loader/linkage.hpp"
#include "loader/polymorphic.hpp"
#include "loader/sites/direct_sites.hpp"
#include "object/known_releases.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

// A bootstrap method's static arguments: null for none, the value itself for one that is neither null nor an array,
// and otherwise an Object[].
Handle static_arguments(ClassVersion& from, const BootstrapMethod& bootstrap) {
  const std::vector<uint16_t>& indices = bootstrap.arguments;
  if (indices.empty()) return {};
  const Handle arguments = new_array_of(known::Object, static_cast<int32_t>(indices.size()));
  for (size_t i = 0; i < indices.size(); i++) {
    const HandleScope scope;
    arguments.set_element(i, resolve_boxed_constant(from, indices[i]));
  }
  const Handle first = arguments.element(0);
  return indices.size() == 1 && first && !first.klass()->is_array() ? first : arguments;
}

// JVMS 5.4.3.6, for a call site if there is an `appendix` box and otherwise for a constant.
Handle run_bootstrap_method(ClassVersion& from, uint16_t index, Handle appendix) {
  // Dynamic constants can be each other's arguments.
  if (Thread::current().is_native_stack_low()) throw_stack_overflow();
  const ConstantPool& pool = from.pool();
  const BootstrapMethod& bootstrap = from.file().bootstrap_methods[pool.bootstrap_index(index)];
  const NameAndType site = pool.name_and_type(index);
  Handle exception;
  try {
    std::vector<Value> arguments{from.klass()->mirror()};
    if (known::bootstrap_takes_pool_index) arguments.emplace_back(int32_t{index});
    arguments.insert(arguments.end(),
                     {resolve_boxed_constant(from, bootstrap.method_handle_index), intern_string(site.name.view()),
                      appendix ? resolve_method_type(from.klass(), site.descriptor)
                               : resolve_field_type(from.klass(), site.descriptor.view()),
                      static_arguments(from, bootstrap)});
    if (appendix) arguments.emplace_back(appendix);
    return call_java(appendix ? *known::link_call_site : *known::link_dynamic_constant, arguments).handle();
  } catch (const JavaException&) {
    exception = take_pending_exception();
  }
  if (exception.klass()->is_subtype_of(known::Error)) throw_exception(exception);
  throw_new(known::BootstrapMethodError, "bootstrap method initialization exception", exception);
}

// `upcall` takes the box for the appendix, and returns the MemberName of a static method.
template <typename Upcall>
SiteTarget link_through_java(Upcall upcall) {
  const Handle appendix_box = new_array_of(known::Object, 1);
  Method* adapter = method_of_member_name(upcall(appendix_box));
  if (adapter == nullptr) throw_new(known::LinkageError, "MethodHandleNatives gave no method for a call site");
  return {adapter, appendix_box.element(0)};
}

template <typename Link>
std::optional<CallTarget> link_once(ClassVersion& from, Outcome& outcome, Linkage::Cause cause, Effort effort,
                                    Link find) {
  if (effort == Effort::speculative) {
    const auto* target = outcome.find<const CallTarget>();
    return target != nullptr ? std::optional(*target) : std::nullopt;
  }
  Linkage& linkage = Linkage::of(from);
  const auto link = [&] {
    const auto [adapter, appendix] = find();
    if (!adapter->holder()->loader_data().is_pinned()) linkage.add_root(adapter->holder()->mirror());
    return linkage.keep(
        {CallTarget::Dispatch::direct, adapter, nullptr, appendix ? linkage.add_root(appendix) : nullptr});
  };
  return *linkage.resolve<const CallTarget>(outcome, link, cause);
}

}  // namespace

std::optional<CallTarget> link_dynamic_call(Method* from, uint32_t bci, Effort effort) {
  ClassVersion& version = from->version();
  return link_once(version, Linkage::of(version).dynamic_call(*from, bci), Linkage::Cause::forgotten, effort, [&] {
    const uint16_t index = from->code().at(bci).pool_index();
    if (const std::optional<SiteTarget> direct = link_site_directly(version, index)) return *direct;
    return link_through_java([&](Handle appendix) { return run_bootstrap_method(version, index, appendix); });
  });
}

std::optional<CallTarget> link_polymorphic_call(ClassVersion& from, uint16_t index, const Method& polymorphic,
                                                Effort effort) {
  const Symbol descriptor = from.pool().name_and_type(index).descriptor;
  if (Method* linker = linker_method(polymorphic, descriptor)) return CallTarget{CallTarget::Dispatch::direct, linker};
  return link_once(from, Linkage::of(from).polymorphic_call(index), Linkage::Cause::repeated, effort, [&] {
    return link_through_java([&](Handle appendix) {
      return call_java(known::link_method, {from.klass()->mirror(), static_cast<int32_t>(ReferenceKind::invoke_virtual),
                                            polymorphic.holder()->mirror(), intern_string(polymorphic.name().view()),
                                            resolve_method_type(from.klass(), descriptor), appendix})
          .handle();
    });
  });
}

Handle compute_dynamic_constant(ClassVersion& from, uint16_t index) {
  const Handle value = run_bootstrap_method(from, index, {});
  const BasicType type = basic_type_of(from.pool().name_and_type(index).descriptor.view()[0]);
  if (type != BasicType::reference && boxed_type(value) != type) {
    throw_new(known::InternalError, format("a dynamic constant of type {} came in another box", java_name(type)));
  }
  return value;
}

Method* method_of_member_name(Handle member_name) {
  const Handle resolved = member_name ? member_name.get_ref(known::member_name_method) : Handle();
  return resolved ? from_low<Method>(resolved.get<LowAddress>(known::resolved_method_vmtarget)) : nullptr;
}

}  // namespace vm

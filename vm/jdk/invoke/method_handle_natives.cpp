// java.lang.invoke.MethodHandleNatives
#include "base/format.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/invoke/member_names.hpp"
#include "object/known_reflection.hpp"
#include "runtime/boxing.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

void init(Handle member, Handle reflected) {
  describe_reflected(require_non_null(member), require_non_null(reflected));
}

void expand(Handle member) { expand_member_name(require_non_null(member)); }

Handle resolve(Handle member, Handle caller, int32_t lookup_mode, bool is_speculative) {
  // The public lookup passes Object as a stand-in, whose loader must not be constrained. The library checks its access.
  constexpr int32_t unconditional = 0x20;
  Klass* from = caller && (lookup_mode & unconditional) == 0 ? Klass::of_mirror(caller) : nullptr;
  try {
    return resolve_member_name(require_non_null(member), from, is_speculative) ? member : Handle();
  } catch (const JavaException&) {
    if (!is_speculative) throw;
    const Handle error = take_pending_exception();
    if (!error.klass()->is_subtype_of(known::LinkageError)) throw_exception(error);
    return {};
  }
}

Handle require_field(Handle member) {
  if (!names_field(require_non_null(member))) throw_new(known::InternalError, "a resolved field is required");
  return member;
}

int64_t field_offset(Handle member) { return require_field(member).get<uint32_t>(known::member_name_vmindex); }

Handle static_field_base(Handle member) { return require_field(member).get_ref(known::member_name_class); }

// For the library's assertions.
Handle get_member_vm_info(Handle member) {
  const bool is_field = names_field(require_non_null(member));
  const int64_t index = is_field || dispatches(member) ? int64_t{member.get<uint32_t>(known::member_name_vmindex)} : -1;
  const Handle info = new_array_of(known::Object, 2);
  info.set_element(0, box(BasicType::long_, index));
  info.set_element(1, is_field ? member.get_ref(known::member_name_class) : member);
  return info;
}

// Under -esa the library asks for the VM's constants one by one, to check its own. Giving no name ends the list.
int32_t get_named_constant(int32_t /*which*/, Handle /*name_box*/) { return 0; }

void set_call_site_target(Handle site, Handle target) {
  std::atomic_thread_fence(std::memory_order_release);
  require_non_null(site).set_ref(known::call_site_target, target);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

// There is nothing to register, because builtins are bound by name. Nor is there a call site's context to clear.
void do_nothing() {}

Slot refuse_unused(Slot* /*arguments*/, Method* method) {
  throw_new(
      known::UnsupportedOperationException,
      format("this VM does not have MethodHandleNatives.{}, which the library never needs", method->name().view()));
}

Slot refuse_reflective_call(Slot* /*arguments*/, Method* method) {
  throw_new(known::UnsupportedOperationException,
            format("MethodHandle.{} cannot be invoked reflectively", method->name().view()));
}

constexpr const char* natives = "java/lang/invoke/MethodHandleNatives";
constexpr const char* method_handle = "java/lang/invoke/MethodHandle";

constexpr Builtin method_handle_table[] = {
    {natives, "registerNatives", nullptr, builtin<do_nothing>},
    {natives, "init", nullptr, builtin<init>},
    {natives, "expand", nullptr, builtin<expand>},
    {natives, "resolve", nullptr, builtin<resolve>},
    {natives, "objectFieldOffset", nullptr, builtin<field_offset>},
    {natives, "staticFieldOffset", nullptr, builtin<field_offset>},
    {natives, "staticFieldBase", nullptr, builtin<static_field_base>},
    {natives, "getMemberVMInfo", nullptr, builtin<get_member_vm_info>},
    {natives, "getNamedCon", nullptr, builtin<get_named_constant>},
    {natives, "setCallSiteTargetNormal", nullptr, builtin<set_call_site_target>},
    {natives, "setCallSiteTargetVolatile", nullptr, builtin<set_call_site_target>},
    {natives, "clearCallSiteContext", nullptr, builtin<do_nothing>},
    {natives, "getMembers", nullptr, refuse_unused},
    {natives, "copyOutBootstrapArguments", nullptr, refuse_unused},
    {method_handle, "invoke", nullptr, refuse_reflective_call},
    {method_handle, "invokeExact", nullptr, refuse_reflective_call},
};

}  // namespace

std::span<const Builtin> method_handle_builtins() { return method_handle_table; }

}  // namespace vm

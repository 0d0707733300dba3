#include "loader/polymorphic.hpp"

#include <algorithm>
#include <mutex>

#include "loader/loader.hpp"
#include "loader/resolution.hpp"

namespace vm {
namespace {

Symbol method_handle_name() { return "java/lang/invoke/MethodHandle"_symbol; }
Symbol var_handle_name() { return "java/lang/invoke/VarHandle"_symbol; }

Linker linker_named(Symbol name) {
  if (name == "invokeBasic"_symbol) return Linker::invoke_basic;
  if (name == "linkToStatic"_symbol) return Linker::link_to_static;
  if (name == "linkToSpecial"_symbol) return Linker::link_to_special;
  if (name == "linkToVirtual"_symbol) return Linker::link_to_virtual;
  if (name == "linkToInterface"_symbol) return Linker::link_to_interface;
  return Linker::none;
}

// linkToNative is no tail jump, but a native like any other.
bool is_linked_by_vm(Symbol name) { return name == "linkToNative"_symbol || linker_named(name) != Linker::none; }

bool is_access_mode(std::string_view name) {
  static constexpr std::string_view plain[] = {"get",        "set",        "getVolatile", "setVolatile",
                                               "getAcquire", "setRelease", "getOpaque",   "setOpaque"};
  return name.starts_with("getAnd") || name.starts_with("compareAnd") || name.starts_with("weakCompareAnd") ||
         std::find(std::begin(plain), std::end(plain), name) != std::end(plain);
}

// To Object, int, long, float and double.
Symbol erase(Symbol descriptor) {
  std::string erased = "(";
  const auto append = [&](std::string_view type) {
    erased += descriptor_letter(stack_type_of(basic_type_of(type[0])));
    if (erased.back() == 'L') erased += "java/lang/Object;";
  };
  const std::string_view result = MethodDescriptor(descriptor.view()).for_each_parameter(append);
  erased += ')';
  append(result);
  return Symbol::of(erased);
}

}  // namespace

bool is_signature_polymorphic(const Method& method) {
  constexpr uint16_t required = AccessFlags::native | AccessFlags::varargs;
  const Symbol holder = method.holder()->name();
  return (method.flags().bits & required) == required &&
         (holder == method_handle_name() || holder == var_handle_name());
}

bool is_signature_polymorphic(const ConstantPool& pool, uint16_t index) {
  const Symbol holder = pool.class_name(pool.class_index(index));
  if (holder == var_handle_name()) return is_access_mode(pool.name_and_type(index).name.view());
  if (holder != method_handle_name()) return false;
  const Symbol name = pool.name_and_type(index).name;
  return name == "invoke" || name == "invokeExact" || is_linked_by_vm(name);
}

Method* find_polymorphic_method(const Klass* klass, Symbol name) {
  if (klass->name() != method_handle_name() && klass->name() != var_handle_name()) return nullptr;
  Method* method = klass->find_method(name, {});
  return method != nullptr && is_signature_polymorphic(*method) ? method : nullptr;
}

Method* linker_method(const Method& polymorphic, Symbol descriptor) {
  if (!is_linked_by_vm(polymorphic.name())) return nullptr;
  const Linker linker = linker_named(polymorphic.name());
  const Symbol erased = erase(descriptor);
  auto& linkers = Loader::get().linkers;
  const std::lock_guard lock(linkers.mutex);
  LinkerMethod& made = linkers.by_descriptor[{linker, erased.c_str()}];
  if (!made.method) {
    made.info.flags.bits = AccessFlags::native | AccessFlags::synthetic | AccessFlags::final_ |
                           (polymorphic.flags().bits & AccessFlags::static_);
    made.info.name = polymorphic.name();
    made.info.descriptor = erased;
    made.method = std::make_unique<Method>(polymorphic.holder(), made.info, linker);
  }
  return made.method.get();
}

}  // namespace vm

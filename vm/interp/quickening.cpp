#include "interp/quickening.hpp"

#include <bit>

#include "base/settings/techniques.hpp"
#include "bytecode/stack_effect.hpp"
#include "interp/interpreter.hpp"
#include "interp/stubs.hpp"
#include "loader/resolution.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

using enum Bytecode;

LowAddress cell_or_null(const Ref* cell) {
  return cell != nullptr ? low_address(cell) : Interpreter::get().codelets.stubs().null_cell;
}

Typed field_family(Bytecode code, bool is_volatile) {
  switch (code) {
    case getfield: return is_volatile ? volatile_read(Typed::get_volatile_field, Typed::get_field) : Typed::get_field;
    case getstatic:
      return is_volatile ? volatile_read(Typed::get_volatile_static, Typed::get_static) : Typed::get_static;
    case putfield: return is_volatile ? Typed::put_volatile_field : Typed::put_field;
    default: return is_volatile ? Typed::put_volatile_static : Typed::put_static;
  }
}

bool loads_reference(const ConstantPool& pool, Instruction constant) {
  return StackEffect(constant, pool).result() == BasicType::reference;
}

Quickened call_layout(const ConstantPool& pool, Instruction invoke, CallKind with_receiver) {
  const uint32_t slots = StackEffect(invoke, pool).popped_slots();
  if (invoke.code() != invokedynamic && !is_signature_polymorphic(pool, invoke.pool_index()))
    return {{invoke.info().has_receiver() ? with_receiver : CallKind::static_, slots}};
  const CallKind kind = invoke.info().has_receiver() ? CallKind::linked_direct : CallKind::linked_static;
  return {.id = {kind, slots}, .is_linked_call = true};
}

// Calls of these two linkers have Templates that do the linker's work in place. They read the LinkerOffsets, which are
// not known until some linker has run.
std::optional<CallKind> own_call_kind(Linker linker) {
  if (!Interpreter::get().codelets.stubs().linker_offsets->are_known || !options().fold ||
      !uses(Technique::handle_calls))
    return {};
  if (linker == Linker::invoke_basic) return CallKind::invoke_basic;
  if (linker == Linker::link_to_static) return CallKind::link_to_static;
  return {};
}

// With `is_ahead`, the instruction is not running yet, so this gives up rather than load, initialise or throw.
class Quickener {
 public:
  Quickener(Method& method, Instruction instruction, bool is_ahead)
      : method_(method), instruction_(instruction), code_(instruction.code()), is_ahead_(is_ahead) {}

  std::optional<Quickened> run() const {
    if (info(code_).is_pool_constant()) return constant();
    if (info(code_).is_field_access()) return field_access();
    if (info(code_).is_invoke()) return call();
    if (code_ == newarray) return new_array(primitive_class(static_cast<BasicType>(instruction_.immediate())));
    const uint16_t index = instruction_.pool_index();
    Klass* klass = is_ahead_ ? try_resolve_class(method_.version(), index) : resolve_class(method_.version(), index);
    if (klass == nullptr) return {};
    switch (code_) {
      case new_: return new_instance(klass);
      case anewarray: return new_array(klass);
      case multianewarray: return Quickened{Quick::new_multi_array, layout::Allocation{low_address(klass)}};
      default:
        return Quickened{code_ == checkcast ? Quick::check_cast : Quick::instance_of,
                         layout::TypeCheck{low_address(klass), klass->supertype_offset}};
    }
  }

 private:
  std::optional<Quickened> once_initialized(Klass* klass, Quickened result) const {
    if (klass->is_initialized()) return result;
    if (is_ahead_) return {};
    initialize_class(klass);
    result.is_lasting = klass->is_initialized();
    return result;
  }

  std::optional<Quickened> constant() const {
    const uint16_t index = instruction_.pool_index();
    const std::optional<Constant> resolved =
        is_ahead_ ? try_resolve_constant(method_.version(), index) : resolve_constant(method_.version(), index);
    if (!resolved) return {};
    const auto [root, bits] = *resolved;
    if (loads_reference(method_.pool(), instruction_)) {
      return Quickened{Quick::load_root, layout::RootConstant{cell_or_null(root), 0}};
    }
    return Quickened{Quick::load_bits, std::bit_cast<layout::NumberConstant>(bits)};
  }

  std::optional<Quickened> field_access() const {
    const uint16_t index = instruction_.pool_index();
    const Field* field = is_ahead_ ? try_resolve_field(&method_, code_, index) : resolve_field(&method_, code_, index);
    if (field == nullptr) return {};
    const TemplateId id(field_family(code_, field->flags.is_volatile()), field->type);
    if (!field->flags.is_static()) return Quickened{id, layout::InstanceField{field->offset}, field};
    return once_initialized(field->holder, {id, layout::StaticField{field->holder->mirror_cell, field->offset}, field});
  }

  std::optional<Quickened> call() const {
    const uint32_t bci = instruction_.bci();
    const std::optional<CallTarget> target = is_ahead_ ? try_resolve_call(&method_, bci) : resolve_call(&method_, bci);
    if (!target) return {};
    const auto as = [&](CallKind kind, uint32_t word) {
      Quickened result = call_layout(method_.pool(), instruction_, kind);
      result.words = layout::Callee{word};
      if (result.is_linked_call) result.words = layout::LinkedCallee{{word}, cell_or_null(target->appendix)};
      return result;
    };
    if (target->dispatch == CallTarget::Dispatch::vtable) return as(CallKind::vtable, target->method->vtable_offset());
    if (target->dispatch == CallTarget::Dispatch::selector)
      return as(CallKind::selector, low_address(target->selector));
    Quickened result = as(CallKind::direct, low_address(target->method));
    result.sole_target = target->method;
    if (const auto kind = own_call_kind(target->method->linker()))
      result.id = {*kind, target->method->argument_slots()};
    return target->method->flags().is_static() ? once_initialized(target->method->holder(), result) : result;
  }

  std::optional<Quickened> new_instance(Klass* klass) const {
    if (klass->is_interface() || klass->flags().is_abstract() || klass->shape == Shape::mirror) {
      if (is_ahead_) return {};
      throw_new(klass->shape == Shape::mirror ? known::IllegalAccessError : known::InstantiationError,
                klass->external_name());
    }
    return once_initialized(klass,
                            {Quick::new_instance, layout::NewInstance{{low_address(klass)}, klass->instance_size}});
  }

  std::optional<Quickened> new_array(Klass* component) const {
    const Klass* array = is_ahead_ ? component->array_class.load() : array_class_of(component);
    if (array == nullptr || !array->has_mirror()) return {};
    return Quickened{Quick::new_array, layout::NewArray{{low_address(array)}, array->element_shift}};
  }

  Method& method_;
  Instruction instruction_;
  Bytecode code_;
  bool is_ahead_;
};

}  // namespace

Quickened quicken(Method& method, Instruction instruction) {
  return Quickener(method, instruction, false).run().value();
}

std::optional<Quickened> try_quicken(Method& method, Instruction instruction) {
  return Quickener(method, instruction, true).run();
}

Quickened layout_of(const Method& method, Instruction instruction) {
  const ConstantPool& pool = method.pool();
  const Bytecode code = instruction.code();
  if (info(code).is_pool_constant()) return {loads_reference(pool, instruction) ? Quick::load_root : Quick::load_bits};
  if (info(code).is_invoke()) return call_layout(pool, instruction, CallKind::direct);
  if (info(code).is_field_access()) {
    const BasicType type = basic_type_of(pool.descriptor(instruction.pool_index())[0]);
    return {{field_family(code, false), type}};
  }
  switch (code) {
    case new_: return {Quick::new_instance};
    case multianewarray: return {Quick::new_multi_array};
    case checkcast: return {Quick::check_cast};
    case instanceof: return {Quick::instance_of};
    default: return {Quick::new_array};
  }
}

}  // namespace vm

#include "replay/explore/access.hpp"

#include <algorithm>
#include <string_view>

#include "base/random_sequence.hpp"
#include "bytecode/stack_effect.hpp"
#include "loader/resolution.hpp"
#include "object/klass.hpp"
#include "runtime/monitors.hpp"
#include "runtime/thread.hpp"

namespace vm::explore {
namespace {

using AccessKind = Access::Kind;

// Unsafe names an element by its offset, and memory outside the heap by its address.
Location location_for_unsafe(Ref object, Slot offset) {
  if (object == Ref::null || !Object::at(object)->klass()->is_array()) {
    return location_in(object, static_cast<uint32_t>(offset));
  }
  return location_in(object, (offset - Object::elements_offset) >> Object::at(object)->klass()->element_shift);
}

// The VM itself writes the first two, and reads the third.
bool is_shared_with_vm(const Field& field, bool writes) {
  if (!field.holder->name().view().starts_with("java/lang/Thread")) return false;
  return writes ? field.name == "interrupted"_symbol
                : field.name == "eetop"_symbol || field.name == "threadStatus"_symbol;
}

// Nothing that is final can race, but for a field of an object that the application lets out of its constructor.
bool is_settled(const Field& field) {
  return field.flags.is_final() && (field.flags.is_static() || field.holder->is_from_jdk());
}

Access locking(Ref object) {
  if (holds_lock(Thread::current(), object)) return {AccessKind::none};
  return {AccessKind::synchronizing, {location_in(object, lock_index)}, true};
}

Access::Range elements(Slot array, Slot start, Slot count) {
  return {location_in(from_slot<Ref>(array), from_slot<int32_t>(start)),
          static_cast<uint32_t>(std::max(from_slot<int32_t>(count), 0))};
}

class AccessReader {
 public:
  AccessReader(Method& method, const AccessSite& site, const Slot* frame)
      : method_(method),
        instruction_(method.code().at(site.bci)),
        operands_(frame + site.stack_top - StackEffect(instruction_, method.pool()).popped_slots()) {}

  Access read() const {
    const BytecodeKind kind = instruction_.kind();
    if (instruction_.info().is_invoke()) return call();
    if (is_linking()) return {AccessKind::never};
    if (instruction_.info().is_field_access()) return field_access(kind == BytecodeKind::field_store);
    if (object(0) == Ref::null) return {AccessKind::none};
    if (kind == BytecodeKind::monitor) return locking(object(0));
    return {AccessKind::plain, elements(operands_[0], operands_[1], 1), kind == BytecodeKind::array_store};
  }

 private:
  Ref object(size_t operand) const { return from_slot<Ref>(operands_[operand]); }
  NameAndType member() const { return method_.pool().name_and_type(instruction_.pool_index()); }
  Symbol named_class() const {
    return method_.pool().class_name(method_.pool().class_index(instruction_.pool_index()));
  }

  // The caches of method handles are full of harmless races. A VarHandle's own accesses use Unsafe, or an array.
  bool is_linking() const {
    const std::string_view holder = method_.holder()->name().view();
    if (!holder.starts_with("java/lang/invoke/")) return false;
    const BytecodeKind kind = instruction_.kind();
    return !holder.ends_with("$Array") || (kind != BytecodeKind::array_load && kind != BytecodeKind::array_store);
  }

  // It may matter which thread initialises a class of the application.
  Access first_use_of_class() const {
    const bool is_own = !method_.holder()->is_from_jdk() && !named_class().view().starts_with("java/");
    return {is_own ? AccessKind::unmatched : AccessKind::none};
  }

  // An instance's class is loaded, even if this class's loader has not been asked for it.
  const Field* field_of_receiver() const {
    for (Klass* klass = Object::at(object(0))->klass(); klass != nullptr; klass = klass->super()) {
      if (const Field* field = klass->find_field(member().name, member().descriptor)) return field;
    }
    return nullptr;
  }

  Access field_access(bool writes) const {
    const bool is_static = !instruction_.info().has_receiver();
    if (!is_static && object(0) == Ref::null) return {AccessKind::none};
    const Field* field = try_resolve_field(&method_, instruction_.code(), instruction_.pool_index());
    if (field == nullptr && !is_static) field = field_of_receiver();
    if (field == nullptr || !field->holder->has_mirror()) return first_use_of_class();
    if (is_settled(*field)) return {AccessKind::never};
    const Location location = location_in(is_static ? field->holder->mirror().ref() : object(0), field->offset);
    if (is_shared_with_vm(*field, writes)) return {AccessKind::unmatched, {location}, writes};
    return {field->flags.is_volatile() ? AccessKind::synchronizing : AccessKind::plain, {location}, writes};
  }

  Access call() const {
    const Symbol holder = named_class();
    const Symbol name = member().name;
    if (holder == "jdk/internal/misc/Unsafe"_symbol) return unsafe_call(name.view());
    if (is_linking()) return {AccessKind::never};
    if (holder == "java/lang/System"_symbol && name == "arraycopy"_symbol) {
      return {AccessKind::plain, elements(operands_[2], operands_[3], operands_[4]), true,
              elements(operands_[0], operands_[1], operands_[4])};
    }
    if (!instruction_.info().has_receiver()) return static_call();
    if (object(0) == Ref::null) return {AccessKind::none};
    if (holder.view().starts_with('[') && name == "clone"_symbol) {
      return {AccessKind::plain, elements(operands_[0], 0, Object::at(object(0))->length())};
    }
    return instance_call(holder);
  }

  Access static_call() const {
    const std::optional<CallTarget> target = try_resolve_call(&method_, instruction_.bci());
    if (!target || !target->method->holder()->has_mirror()) return first_use_of_class();
    if (!target->method->flags().is_synchronized()) return {AccessKind::never};
    return locking(target->method->holder()->mirror().ref());
  }

  // A synchronized method has its lock before its first bytecode, so the switch point is at the call.
  Access instance_call(Symbol holder) const {
    const bool is_special = instruction_.code() == Bytecode::invokespecial;
    const auto [name, descriptor] = member();
    const Klass* klass = Object::at(object(0))->klass();
    while (is_special && klass != nullptr && klass->name() != holder) klass = klass->super();
    for (; klass != nullptr; klass = klass->super()) {
      const Method* target = klass->find_method(name, descriptor);
      if (target == nullptr) continue;
      if (target->flags().is_synchronized()) return locking(object(0));
      const bool is_only_target = klass->name() == holder && (klass->flags().is_final() || target->flags().is_final());
      return {is_special || is_only_target ? AccessKind::never : AccessKind::none};
    }
    return {AccessKind::none};
  }

  Access unsafe_call(std::string_view name) const {
    if (name == "park" || name == "unpark") {
      const Ref thread = name == "park" ? Thread::current().object : object(1);
      return {AccessKind::synchronizing, {location_in(thread, permit_index)}, true};
    }
    const auto has = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
    const bool is_atomic = has("And");
    const bool writes = is_atomic || !name.starts_with("get");
    const bool synchronizes = is_atomic || has("Volatile") || has("Acquire") || has("Release") || has("Opaque");
    const AccessKind kind = synchronizes ? AccessKind::synchronizing : AccessKind::plain;
    const std::string_view descriptor = member().descriptor.view();
    if (descriptor.starts_with("(Ljava/lang/Object;J"))
      return {kind, {location_for_unsafe(object(1), operands_[2])}, writes};
    const bool has_address = descriptor.starts_with("(J") && (name.starts_with("get") || name.starts_with("put"));
    return has_address ? Access{kind, {location_for_unsafe(Ref::null, operands_[1])}, writes}
                       : Access{AccessKind::never};
  }

  Method& method_;
  const Instruction instruction_;
  const Slot* const operands_;
};

}  // namespace

Access access_at(Method& method, const AccessSite& site, const Slot* frame) {
  if (begins_application_initializer(method, site.bci)) return {AccessKind::unmatched};
  return AccessReader(method, site, frame).read();
}

// A hidden class's own name has a number that depends on the order of loading.
uint32_t name_of_site(const Method& method, uint32_t bci) {
  const uint64_t holder = method.holder()->is_hidden() ? 0 : method.holder()->name().hash();
  return static_cast<uint32_t>(
      random_at(holder << 32 | method.name().hash(), uint64_t{method.descriptor().hash()} << 16 | bci));
}

}  // namespace vm::explore

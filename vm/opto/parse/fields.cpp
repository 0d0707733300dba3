// Field accesses, with the barriers that the Java memory model asks of volatile ones.
#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

bool is_library_class(const Klass* klass, std::string_view name) {
  return klass->name() == name && klass->loader().is_boot();
}

}  // namespace

// Besides volatile fields, there are plain ones whose loads the class library expects never to be hoisted or merged:
//   - those of Reference, and SoftReference's clock, which the heap writes;
//   - those of CallSite, since every thread must see a new target;
//   - any that ScopedMemoryAccess reads. Closing a shared arena waits only for threads that are inside that class, so
//     the test that the arena is open must not move out of it.
bool Parser::must_read_afresh(const Field& field) const {
  if (field.flags.is_volatile() || field.holder == known::Reference.get()) return true;
  if (field.holder == known::SoftReference.if_known() && field.flags.is_static()) return true;
  if (is_library_class(field.holder, "java/lang/invoke/CallSite")) return true;
  for (const Scope* scope = scope_; scope != nullptr && !field.flags.is_final(); scope = scope->caller) {
    if (is_library_class(scope->method.holder(), "jdk/internal/misc/ScopedMemoryAccess")) return true;
  }
  return false;
}

Node* Parser::load_field(Node* object, const Field& field) {
  // The library rewrites a handle's form, although it is final.
  const bool is_form =
      has_clock_ && field.name == "form"_symbol && is_library_class(field.holder, "java/lang/invoke/MethodHandle");
  if (object->type.object != nullptr && !is_form) {
    if (const std::optional<Type> value = assumptions_.lasting_field(*object->type.object, field))
      return values_.constant(*value);
  }
  const Type type = assumptions_.declared_type(field.holder, field.descriptor.view());
  if (!must_read_afresh(field)) return load(place_of(field), object, nullptr, type);
  Node* value = load_in_order(place_of(field), object, nullptr, type);
  if (field.flags.is_volatile()) append(Op::barrier, {});
  return value;
}

void Parser::parse_field_access(Instruction instruction) {
  const Field* field = try_resolve_field(&scope_->method, instruction.code(), instruction.pool_index());
  if (field == nullptr) return trap(TrapReason::unresolved);
  const bool is_static = field->flags.is_static();
  if (is_static && !ensure_initialized(field->holder)) return;
  const uint32_t value_slots = instruction.kind() == BytecodeKind::field_store ? slots_of(field->type) : 0;
  // The verifier has proved the object's class here, perhaps from a checkcast above. The cast pins the access, so that
  // code motion cannot take it to a place where the object may have another class.
  Node* object = is_static ? values_.constant(assumptions_.mirror_of(field->holder))
                           : sharpen(non_null(peek(value_slots + 1)), Type::instance_of(field->holder));
  Node* value = value_slots != 0 ? peek(value_slots) : nullptr;
  drop(value_slots + (is_static ? 0 : 1));
  if (value == nullptr) return push(load_field(object, *field));
  store(place_of(*field), object, nullptr, value);
  if (field->flags.is_volatile()) append(Op::fence, {});
}

}  // namespace vm::opto

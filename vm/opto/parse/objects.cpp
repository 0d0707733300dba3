// Fields, arrays, allocation and type tests.
#include <bit>

#include "opto/parse/parser.hpp"
#include "opto/passes/passes.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {
namespace {

MemoryPlace place_of(const Field& field) {
  return {static_cast<Alias>(reinterpret_cast<uintptr_t>(&field)), field.type, 0, field.offset};
}

MemoryPlace place_of_elements(BasicType type) {
  return {static_cast<Alias>(type), type, static_cast<uint8_t>(std::countr_zero(size_of(type))),
          Object::elements_offset};
}

bool is_library_class(const Klass* klass, std::string_view name) {
  return klass->name() == name && klass->loader().is_boot();
}

}  // namespace

// Null after a trap.
Klass* Parser::resolved_class(Instruction instruction) {
  Klass* klass = try_resolve_class(scope_->method.holder(), instruction.pool_index());
  if (klass == nullptr) trap(TrapReason::unresolved);
  return klass;
}

// False after a trap. A class whose initialiser is running may stay so for long, so the code asks each time.
bool Parser::ensure_initialized(Klass* klass) {
  const ClassState state = klass->state;
  // Only the thread that initialises a class runs its initialiser.
  if (state == ClassState::initialized ||
      (request_.method.holder() == klass && request_.method.name() == "<clinit>"_symbol))
    return true;
  if (state != ClassState::initializing && !has_trapped(TrapReason::unresolved)) {
    trap(TrapReason::unresolved);
    return false;
  }
  const auto offset = static_cast<uint32_t>(low_address(&klass->state) - low_address(klass));
  Node* current =
      load_in_order({Alias::any, BasicType::byte, 0, offset}, class_word(klass), nullptr, Type::any(BasicType::byte));
  Paths paths{split({Condition::not_equal}, current, values_.integer(static_cast<int>(ClassState::initialized)), 0.1F)};
  call_runtime(runtime::initialize, std::array{class_word(klass)}, state_before());
  paths.push_back(take_path());
  path_ = merge(paths);
  return true;
}

Node* Parser::class_word(Klass* klass) { return values_.integer(low_address(assumptions_.use(klass))); }

Node* Parser::length_of(Node* array) { return values_.value(Op::length_of, BasicType::int_, {array}); }

// For what never changes in a Klass or in a root.
Node* Parser::word_at(Node* address, size_t offset, BasicType kind) {
  return values_.word_at(address, static_cast<int32_t>(offset), kind);
}

AccessNode* Parser::access(Op op, MemoryPlace place, std::initializer_list<Node*> operands, const Type& type) {
  auto* node = append<AccessNode>(op, operands, type);
  static_cast<MemoryPlace&>(*node) = place;
  return node;
}

// Looks a short way back for the value, so that inlining can use what a new object holds.
Node* Parser::load(MemoryPlace place, Node* base, Node* index, const Type& type) {
  auto* node = graph_.make<AccessNode>(Op::load, {path_.control, nullptr, path_.memory, base, index}, type);
  static_cast<MemoryPlace&>(*node) = place;
  Node* memory = path_.memory;
  for (int steps = 0; steps < 24; steps++, memory = memory->memory()) {
    if (memory == base->uncast() && memory->is_allocation()) {
      graph_.discard(node);
      return type.is_reference() ? values_.null() : values_.constant(type.kind, 0);
    }
    if (!memory->may_write(place.alias)) continue;
    if (memory->op != Op::store || !node->has_place_of(memory->as<AccessNode>())) break;
    graph_.discard(node);
    Node* value = value_after_store(values_, memory->as<AccessNode>());
    return type.is_reference() ? values_.cast(path_.control, value, type) : value;
  }
  values_.pin(*node, path_.control);
  return node;
}

// It is neither moved nor merged with another.
Node* Parser::load_in_order(MemoryPlace place, Node* base, Node* index, const Type& type) {
  return access(Op::ordered_load, place, {base, index}, type);
}

void Parser::store(MemoryPlace place, Node* base, Node* index, Node* value) {
  if (place.stored_type == BasicType::boolean) value = values_.binary(Op::and_, value, values_.integer(1));
  access(Op::store, place, {base, index, value});
}

Node* Parser::access_raw(BasicType type, Node* address, Node* value) {
  auto* node =
      append<RawAccessNode>(Op::raw_access, {state_before(), address}, value != nullptr ? Type() : Type::any(type));
  node->raw_type = type;
  if (value != nullptr)
    graph_.add_input(node, type == BasicType::boolean ? values_.binary(Op::and_, value, values_.integer(1)) : value);
  return node;
}

// The library reads some plain fields as if they were volatile, and leaves it to the VM to make that so: the collector
// writes a Reference's, and every thread must see a call site's new target. Closing a shared arena waits only for the
// threads that are inside ScopedMemoryAccess, so whether it is open must be read in there.
bool Parser::must_read_afresh(const Field& field) const {
  if (field.flags.is_volatile() || field.holder == known::Reference.get()) return true;
  if (is_library_class(field.holder, "java/lang/invoke/CallSite")) return true;
  for (const Scope* scope = scope_; scope != nullptr && !field.flags.is_final(); scope = scope->caller) {
    if (is_library_class(scope->method.holder(), "jdk/internal/misc/ScopedMemoryAccess")) return true;
  }
  return false;
}

Node* Parser::load_field(Node* object, const Field& field) {
  if (object->type.object != nullptr) {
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
  const Bytecode code = instruction.code();
  const Field* field = try_resolve_field(&scope_->method, code, instruction.pool_index());
  if (field == nullptr) return trap(TrapReason::unresolved);
  const bool is_static = field->flags.is_static();
  if (is_static && !ensure_initialized(field->holder)) return;
  const uint32_t value_slots = code == Bytecode::putfield || code == Bytecode::putstatic ? slots_of(field->type) : 0;
  // The cast keeps the access below whatever made the verifier sure of the class.
  Node* object = is_static ? values_.constant(assumptions_.mirror_of(field->holder))
                           : sharpen(non_null(peek(value_slots + 1)), Type::instance_of(field->holder));
  Node* value = value_slots != 0 ? peek(value_slots) : nullptr;
  drop(value_slots + (is_static ? 0 : 1));
  if (value == nullptr) return push(load_field(object, *field));
  store(place_of(*field), object, nullptr, value);
  if (field->flags.is_volatile()) append(Op::fence, {});
}

// An array whose class is not known is pinned here, for the same reason.
Node* Parser::as_array(Node* array, BasicType element) {
  if (array->type.klass != nullptr && array->type.klass->is_array()) return array;
  if (element != BasicType::void_ && element != BasicType::byte) {
    Klass* component = element == BasicType::reference ? known::Object.get() : primitive_class(element);
    if (Klass* klass = component->array_class) return sharpen(array, Type::instance_of(klass));
  }
  // A cast must say something new, and no array is as long as the largest int.
  Type pinned = Type::any(BasicType::reference);
  pinned.high--;
  return sharpen(array, pinned);
}

void Parser::parse_array_access(Bytecode code) {
  using enum BasicType;
  constexpr BasicType element_types[] = {int_, long_, float_, double_, reference, byte, char_, short_};
  const bool is_store = code >= Bytecode::iastore;
  const BasicType type =
      element_types[static_cast<size_t>(code) - static_cast<size_t>(is_store ? Bytecode::iastore : Bytecode::iaload)];
  const uint32_t value_slots = is_store ? slots_of(type) : 0;
  Node* array = as_array(non_null(peek(value_slots + 2)), type);
  Node* index = peek(value_slots + 1);
  require({Condition::below}, index, length_of(array), Fault::index, array, index);
  Klass* klass = array->type.klass != nullptr && array->type.klass->is_array() ? array->type.klass : nullptr;
  if (!is_store) {
    drop(2);
    if (array->type.object != nullptr && index->type.is_constant()) {
      if (const auto value = assumptions_.lasting_element(*array->type.object, type, index->type.low))
        return push(values_.constant(*value));
    }
    const Type element = type == reference
                             ? Assumptions::declared_type(klass != nullptr ? klass->component_class() : nullptr)
                             : Type::any(type);
    return push(load(place_of_elements(type), array, index, element));
  }

  Node* value = peek(value_slots);
  if (type == reference) {
    Node* component = array->type.is_exact && klass != nullptr
                          ? class_word(klass->component_class())
                          : word_at(class_of(array), offsetof(KlassHeader, component));
    require(Test::fits(), value, component, Fault::array_store, value);
  } else if (type == byte) {
    Node* mask = klass != nullptr ? values_.integer(klass->element_mask)
                                  : word_at(class_of(array), offsetof(KlassHeader, element_mask));
    value = values_.binary(Op::and_, value, mask);
  }
  drop(value_slots + 2);
  store(place_of_elements(type), array, index, value);
}

// The class is initialised.
Node* Parser::new_instance(Klass* klass) {
  auto* object = append<AllocationNode>(Op::new_instance, {state_before()}, Type::exactly(klass));
  object->klass = low_address(assumptions_.use(klass));
  return object;
}

void Parser::parse_new(Instruction instruction) {
  Klass* klass = resolved_class(instruction);
  if (klass == nullptr) return;
  if (klass->flags().is_abstract() || klass->is_interface() || klass->shape == Shape::mirror)
    return trap(TrapReason::unresolved);
  if (ensure_initialized(klass)) push(new_instance(klass));
}

// It does nothing but register an object that has a finalizer, which is left to the interpreter.
void Parser::call_object_constructor(CallSite& site, Method& constructor) {
  Node* object = site.arguments[0];
  Method& caller = scope_->method;
  const bool has_none = object->type.is_exact ? !object->type.klass->has_finalizer()
                                              : caller.is_constructor() && !caller.holder()->has_finalizer() &&
                                                    assumptions_.assume_final(caller);
  if (!has_none) {
    Node* finalizes = word_at(class_of(object), offsetof(KlassHeader, finalizes));
    Path without = split({Condition::not_equal}, finalizes, values_.integer(0), 0.1F);
    call(site, {CallTarget::Dispatch::direct, &constructor});
    path_ = std::move(without);
  }
  leave_call(site, nullptr);
}

void Parser::parse_new_array(Instruction instruction) {
  const Bytecode code = instruction.code();
  Klass* klass = code == Bytecode::newarray ? primitive_class(static_cast<BasicType>(instruction.immediate()))
                                            : resolved_class(instruction);
  if (klass == nullptr) return;
  if (code != Bytecode::multianewarray) klass = klass->array_class;
  if (klass == nullptr || !klass->has_mirror()) return trap(TrapReason::unresolved);
  Type type = Type::exactly(klass);
  if (code == Bytecode::multianewarray) {
    std::vector arguments{class_word(klass), values_.integer(instruction.dimensions())};
    arguments.insert(arguments.end(), path_.slots.end() - instruction.dimensions(), path_.slots.end());
    Node* array = call_runtime(runtime::new_multi_array, arguments, state_before(), type);
    drop(instruction.dimensions());
    return push(array);
  }

  Node* length = peek(1);
  const auto throw_for_length = [&] {
    call_runtime(runtime::new_array, std::array{class_word(klass), length}, state_before());
    graph_.make_halt(path_.position());
    take_path();
  };
  if (length->type.high < 0) return throw_for_length();
  if (length->type.low < 0 && has_trapped(TrapReason::fault)) {
    Path passed = split({Condition::less}, length, values_.integer(0), 0.01F);
    throw_for_length();
    path_ = std::move(passed);
  } else {
    check({Condition::greater_equal}, length, values_.integer(0), TrapReason::fault);
  }
  type.low = std::max<int64_t>(length->type.low, 0);
  type.high = length->type.high;
  auto* array = append<AllocationNode>(Op::new_array, {state_before(), length}, type);
  array->klass = low_address(assumptions_.use(klass));
  drop(1);
  push(array);
}

void Parser::parse_type_test(Instruction instruction) {
  Node* object = peek(1);
  const bool is_cast = instruction.code() == Bytecode::checkcast;
  Klass* klass = try_resolve_class(scope_->method.holder(), instruction.pool_index());
  // A test of null resolves nothing.
  if (klass == nullptr) {
    check({Condition::equal}, object, values_.null(), TrapReason::unresolved);
    drop(1);
    return push(is_cast ? values_.null() : values_.integer(0));
  }
  if (is_cast) {
    require(Test::fits(), object, class_word(klass), Fault::cast, object, class_word(klass));
    sharpen(object, Type::instance_of(klass));
    return;
  }
  Paths exits;
  test_instance(object, class_word(klass), 1, exits);
  rejoin(exits);
}

void Parser::test_instance(Node* object, Node* wanted, size_t popped_slots, Paths& exits) {
  const auto answer = [&](bool is_instance) {
    drop(popped_slots);
    push(values_.integer(is_instance ? 1 : 0));
    exits.push_back(take_path());
  };
  // Goes on where the test holds, if it can.
  const auto passes = [&](Test test, Node* right, float probability) {
    const std::optional<bool> outcome = decide(test, object->type, right->type);
    if (outcome == true) return true;
    Path passed = outcome ? Path() : split(test.negated(), object, right, 1 - probability);
    answer(false);
    path_ = std::move(passed);
    return !outcome;
  };
  if (!passes({Condition::not_equal}, values_.null(), 0.95F)) return;
  object = sharpen(object, Type::any(BasicType::reference).non_null());
  if (!passes(Test::fits(), wanted, 0.5)) return;
  if (wanted->type.is_constant())
    sharpen(object, Type::instance_of(from_low<Klass>(static_cast<LowAddress>(wanted->type.low))));
  answer(true);
}

}  // namespace vm::opto

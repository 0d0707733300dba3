// The lengths and the elements of arrays.
#include <bit>
#include <cstddef>

#include "opto/parse/parser.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {
namespace {

MemoryPlace place_of_elements(BasicType type) {
  return {alias_of_elements(type), type, static_cast<uint8_t>(std::countr_zero(size_of(type))),
          Object::elements_offset};
}

}  // namespace

const Klass* Parser::known_array_class(const Node* value) {
  return value->type.klass != nullptr && value->type.klass->is_array() ? value->type.klass : nullptr;
}

Node* Parser::length_of(Node* array) { return values_.value(Op::length_of, BasicType::int_, {array}); }

// The verifier has proved that the value is an array here, but the graph may not know its class. A cast pins the
// accesses, so that code motion cannot take them to a place where it may be another object. `element` is void for
// arraylength. For that and for baload, which also reads booleans, the instruction does not tell the class.
Node* Parser::as_array(Node* array, BasicType element) {
  if (known_array_class(array) != nullptr) return array;
  if (element != BasicType::void_ && element != BasicType::byte) {
    Klass* component = element == BasicType::reference ? known::Object.get() : primitive_class(element);
    if (Klass* klass = component->array_class) return sharpen(array, Type::instance_of(klass));
  }
  // Value numbering removes a cast that narrows nothing, so this one narrows the length. No array reaches INT_MAX.
  Type pinned = Type::any(BasicType::reference);
  pinned.high--;
  return sharpen(array, pinned);
}

void Parser::parse_array_length() {
  Node* array = as_array(non_null(peek(1)), BasicType::void_);
  drop(1);
  push(length_of(array));
}

// The null check and the range check. The array and the index lie under `value_slots` on the stack. Returns the array.
Node* Parser::check_element(BasicType element, uint32_t value_slots) {
  Node* array = as_array(non_null(peek(value_slots + 2)), element);
  Node* index = peek(value_slots + 1);
  require({Condition::below}, index, length_of(array), Fault::index, array, index);
  return array;
}

Node* Parser::load_element(Node* array, Node* index, BasicType element) {
  if (array->type.object != nullptr && index->type.is_constant()) {
    if (const auto value = assumptions_.lasting_element(*array->type.object, element, index->type.low))
      return values_.constant(*value);
  }
  const Klass* klass = known_array_class(array);
  const Type type = element == BasicType::reference
                        ? Assumptions::declared_type(klass != nullptr ? klass->component_class() : nullptr)
                        : Type::any(element);
  const bool is_full = array->type.object != nullptr && array->type.object->has_no_null_element;
  return load(place_of_elements(element), array, index, is_full ? type.non_null() : type);
}

void Parser::parse_array_load(BasicType element) {
  Node* array = check_element(element, 0);
  Node* index = peek(1);
  drop(2);
  push(load_element(array, index, element));
}

// An array that is stored to nearly always has the class that it was declared with. If that is checked, the value's
// class often need not be.
Node* Parser::exact_array(Node* array) {
  Klass* klass = array->type.klass;
  if (array->type.is_exact || !request_.trusts_profile || has_trapped(TrapReason::array_class)) return array;
  check({Condition::equal}, class_of(array), class_word(klass), TrapReason::array_class);
  return sharpen(array, Type::exactly(klass));
}

void Parser::parse_array_store(BasicType element) {
  const uint32_t value_slots = slots_of(element);
  Node* array = check_element(element, value_slots);
  Node* index = peek(value_slots + 1);
  Node* value = peek(value_slots);
  const Klass* klass = known_array_class(array);
  if (element == BasicType::reference) {
    if (klass != nullptr && !value->type.is_null()) array = exact_array(array);
    Node* component = array->type.is_exact && klass != nullptr
                          ? class_word(klass->component_class())
                          : word_at(class_of(array), offsetof(KlassHeader, component));
    require(Test::fits(), value, component, Fault::array_store, value);
  } else if (element == BasicType::byte) {
    // bastore keeps only the lowest bit if the array is of booleans.
    Node* mask = klass != nullptr ? values_.integer(klass->element_mask)
                                  : word_at(class_of(array), offsetof(KlassHeader, element_mask));
    value = values_.binary(Op::and_, value, mask);
  }
  drop(value_slots + 2);
  store_element(array, index, element, value);
}

void Parser::store_element(Node* array, Node* index, BasicType element, Node* value) {
  store(place_of_elements(element), array, index, value);
}

// StringUTF16's getChar and putChar, which treat two bytes as one char.
bool Parser::expand_utf16_access(CallSite& site) {
  if (has_trapped(TrapReason::intrinsic) || site.arguments[0]->type.is_null()) return false;
  check({Condition::not_equal}, site.arguments[0], values_.null(), TrapReason::intrinsic);
  Node* bytes = sharpen(site.arguments[0], Type::exactly(primitive_class(BasicType::byte)->array_class));
  Node* index = site.arguments[1];
  check({Condition::below}, index, values_.binary(Op::shr, length_of(bytes), values_.integer(1)),
        TrapReason::intrinsic);
  MemoryPlace place = place_of_elements(BasicType::char_);
  place.alias = alias_of_elements(BasicType::byte);
  const bool is_store = site.arguments.size() > 2;
  if (is_store) store(place, bytes, index, site.arguments[2]);
  leave_call(site, is_store ? nullptr : load(place, bytes, index, Type::any(BasicType::char_)));
  return true;
}

}  // namespace vm::opto

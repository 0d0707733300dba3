// The expansions of the methods that ask about a class, or about an object's class.
#include <cstddef>
#include <utility>

#include "interp/intrinsics/intrinsic.hpp"
#include "loader/modifiers.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {

Klass* Parser::class_named_by(const Node* mirror) {
  const KnownObject* object = mirror->type.object;
  return object != nullptr && !mirror->type.may_be_null ? Klass::of_mirror(object->handle) : nullptr;
}

// The mirror is not null. That of an object's class leads straight back to the class.
Node* Parser::class_word_of(Node* mirror) {
  if (Klass* klass = class_named_by(mirror)) return class_word(klass);
  const Node* source = mirror->uncast();
  if (source->op == Op::word_at && source->operand(0)->op == Op::word_at) return source->operand(0)->operand(0);
  return load_field(sharpen(mirror, Type::exactly(known::Class)), *known::Class->find_field("<klass>"_symbol));
}

Node* Parser::mirror_of(Node* klass) {
  if (klass->type.is_constant())
    return values_.constant(assumptions_.mirror_of(from_low<Klass>(static_cast<LowAddress>(klass->type.low))));
  Node* mirror = word_at(word_at(klass, offsetof(KlassHeader, mirror_cell)), 0, BasicType::reference);
  mirror->type = Type::exactly(known::Class);
  return mirror;
}

// 1 or 0.
Node* Parser::has_shape(Node* klass, Shape first, Shape last) {
  const auto number = [&](Shape shape) { return static_cast<int64_t>(shape); };
  Node* shape =
      klass->type.is_constant()
          ? values_.integer(number(from_low<Klass>(static_cast<LowAddress>(klass->type.low))->shape))
          : values_.binary(Op::and_, word_at(klass, offsetof(KlassHeader, shape)), values_.integer(UINT8_MAX));
  return truth_of(Condition::below, values_.binary(Op::sub, shape, values_.integer(number(first))),
                  values_.integer(number(last) - number(first) + 1));
}

bool Parser::expand_class_method(CallSite& site, Method& callee, Expansion expansion) {
  Klass* klass = class_named_by(site.arguments[0]);
  const auto answer = [&](Node* result) {
    leave_call(site, result);
    return true;
  };
  const auto word = [&] { return class_word_of(site.arguments[0]); };
  switch (expansion) {
    case Expansion::is_instance: test_instance(site.arguments[1], word(), site.popped_slots, site.exits); return true;
    case Expansion::cast:
      if (has_trapped(TrapReason::intrinsic)) return false;
      check(Test::fits(), site.arguments[1], word(), TrapReason::intrinsic);
      return answer(klass != nullptr && !klass->is_primitive() ? sharpen(site.arguments[1], Type::instance_of(klass))
                                                               : site.arguments[1]);
    case Expansion::is_primitive: return answer(has_shape(word(), Shape::primitive, Shape::primitive));
    case Expansion::is_array: return answer(has_shape(word(), Shape::reference_array, Shape::primitive_array));
    case Expansion::is_supertype: return expand_supertype_test(site, callee);
    case Expansion::is_interface: {
      if (klass != nullptr) return answer(values_.integer(klass->is_interface() ? 1 : 0));
      // Besides interfaces, only Object and the primitives show no superclass.
      Node* asked = word();
      Node* is_root =
          truth_of(Condition::equal, word_at(asked, offsetof(KlassHeader, reflected_super)), values_.integer(0));
      Node* is_other = values_.binary(Op::or_, truth_of(Condition::equal, asked, class_word(known::Object)),
                                      has_shape(asked, Shape::primitive, Shape::primitive));
      return answer(truth_of(Condition::greater, is_root, is_other));
    }
    case Expansion::superclass: return expand_superclass(site);
    default: return expand_modifiers(site, callee);
  }
}

// KlassHeader describes the test.
bool Parser::expand_supertype_test(CallSite& site, Method& callee) {
  if (site.arguments[1]->type.may_be_null && has_trapped(TrapReason::intrinsic)) return false;
  Node* other = trap_if_null(site.arguments[1], TrapReason::intrinsic);
  const Klass* super = class_named_by(site.arguments[0]);
  if (const Klass* sub = class_named_by(other); sub != nullptr && super != nullptr) {
    leave_call(site, values_.integer(sub->is_subtype_of(super) ? 1 : 0));
    return true;
  }
  Node* wanted = class_word_of(site.arguments[0]);
  Node* klass = class_word_of(other);
  Node* found =
      super != nullptr
          ? word_at(klass, super->supertype_offset)
          : word_at(values_.binary(Op::add, klass, word_at(wanted, offsetof(KlassHeader, supertype_offset))), 0);
  Path usual = split({Condition::equal}, found, values_.integer(KlassHeader::ask_runtime), 0.01F);
  call(site, {CallTarget::Dispatch::direct, &callee});
  path_ = std::move(usual);
  leave_call(site, truth_of(Condition::equal, found, wanted));
  return true;
}

bool Parser::expand_superclass(CallSite& site) {
  if (const Klass* klass = class_named_by(site.arguments[0])) {
    leave_call(site, klass->reflected_super != 0 ? mirror_of(class_word(klass->super())) : values_.null());
    return true;
  }
  Node* super = word_at(class_word_of(site.arguments[0]), offsetof(KlassHeader, reflected_super));
  Path none = split({Condition::greater}, super, values_.integer(0), 0.7F);
  leave_call(site, mirror_of(values_.cast(path_.control, super, Type::range(BasicType::int_, 1, INT32_MAX))));
  path_ = std::move(none);
  leave_call(site, values_.null());
  return true;
}

// The method works them out the first time.
bool Parser::expand_modifiers(CallSite& site, Method& callee) {
  if (Klass* klass = class_named_by(site.arguments[0])) {
    leave_call(site, values_.integer(modifiers_of(klass)));
    return true;
  }
  Node* known = load_in_order({Alias::any, BasicType::int_, 0, offsetof(KlassHeader, modifiers)},
                              class_word_of(site.arguments[0]), nullptr, Type::any(BasicType::int_));
  Path usual = split({Condition::less}, known, values_.integer(0), 0.001F);
  call(site, {CallTarget::Dispatch::direct, &callee});
  path_ = std::move(usual);
  leave_call(site, known);
  return true;
}

// Array.getLength
bool Parser::expand_array_length(CallSite& site) {
  if (has_trapped(TrapReason::intrinsic)) return false;
  Node* array = trap_if_null(site.arguments[0], TrapReason::intrinsic);
  check({Condition::not_equal}, has_shape(class_of(array), Shape::reference_array, Shape::primitive_array),
        values_.integer(0), TrapReason::intrinsic);
  leave_call(site, length_of(as_array(array, BasicType::void_)));
  return true;
}

// The method is called for null, and for an object that has no hash yet.
bool Parser::expand_identity_hash(CallSite& site, Method& callee) {
  Paths rare;
  Node* object = site.arguments[0];
  if (object->type.is_null()) return false;
  if (object->type.may_be_null) {
    rare.push_back(split({Condition::not_equal}, object, values_.null(), 0.99F));
    object = values_.cast(path_.control, object, Type::any(BasicType::reference).non_null());
  }
  Node* mark =
      load_in_order({Alias::any, BasicType::int_, 0, Object::mark_offset}, object, nullptr, Type::any(BasicType::int_));
  Node* hash = values_.binary(Op::ushr, mark, values_.integer(Mark::hash_shift));
  rare.push_back(split({Condition::not_equal}, hash, values_.integer(0), 0.9F));
  leave_call(site, hash);
  path_ = merge(rare);
  call(site, {CallTarget::Dispatch::direct, &callee});
  return true;
}

}  // namespace vm::opto

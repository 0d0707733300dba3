// The expansions of intrinsics: the nodes that stand in for a call. An intrinsic's C++ body is called by the back end.
#include <bit>
#include <vector>

#include "base/settings/techniques.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "interp/translation.hpp"
#include "opto/back_end.hpp"
#include "opto/compiler.hpp"
#include "opto/parse/parser.hpp"
#include "runtime/library_frames.hpp"

namespace vm::opto {

// False if the call has to be inlined or made after all.
bool Parser::parse_intrinsic(CallSite& site, Method& callee) {
  const Expansion expansion = intrinsic_of(callee).expansion;
  if (expansion == Expansion::none) return false;
  if (!may_skip_bytecode(callee)) {
    if (expansion == Expansion::spin_wait) append(Op::barrier, {});
    return false;
  }
  // These two methods are empty, so inlining them would lose their meaning.
  const bool is_needed = expansion == Expansion::spin_wait || expansion == Expansion::keep_alive;
  if (!is_needed && !uses(Technique::intrinsics)) return false;

  const std::vector<Node*>& arguments = site.arguments;
  const auto answer = [&](Node* result) {
    leave_call(site, result);
    return true;
  };
  switch (expansion) {
    case Expansion::none: break;
    case Expansion::square_root: return expand_to_node(site, callee, Op::square_root);
    case Expansion::absolute: return expand_to_node(site, callee, Op::absolute);
    case Expansion::min: return expand_to_node(site, callee, Op::min);
    case Expansion::max: return expand_to_node(site, callee, Op::max);
    case Expansion::multiply_high: return expand_to_node(site, callee, Op::multiply_high);
    case Expansion::reinterpret: return expand_to_node(site, callee, Op::reinterpret);
    case Expansion::bit_count: return expand_to_node(site, callee, Op::bit_count);
    case Expansion::leading_zeros: return expand_to_node(site, callee, Op::leading_zeros);
    case Expansion::trailing_zeros: return expand_to_node(site, callee, Op::trailing_zeros);
    case Expansion::reverse_bytes: return expand_to_node(site, callee, Op::reverse_bytes);
    case Expansion::fused_multiply_add: return expand_to_node(site, callee, Op::fused_multiply_add);
    case Expansion::rint: return expand_rounding(site, RoundNode::Toward::even);
    case Expansion::floor: return expand_rounding(site, RoundNode::Toward::below);
    case Expansion::ceil: return expand_rounding(site, RoundNode::Toward::above);
    case Expansion::current_thread:
      return !changes_current_thread() && answer(values_.value(Op::current_thread, BasicType::reference, {}));
    case Expansion::fence: return answer(append(Op::fence, {}));
    case Expansion::barrier:
    case Expansion::spin_wait: return answer(append(Op::barrier, {}));
    case Expansion::keep_alive: return answer(append(Op::keep_alive, {arguments[0]}));

    case Expansion::is_instance:
    case Expansion::cast:
    case Expansion::is_primitive:
    case Expansion::is_array:
    case Expansion::is_supertype:
    case Expansion::superclass:
    case Expansion::modifiers:
    case Expansion::is_interface: return expand_class_method(site, callee, expansion);

    case Expansion::load:
    case Expansion::ordered_load:
    case Expansion::store:
    case Expansion::volatile_store:
    case Expansion::compare_and_set: return expand_unsafe_access(site, callee, expansion);

    case Expansion::get_class: return answer(mirror_of(class_of(arguments[0])));
    case Expansion::identity_hash: return expand_identity_hash(site, callee);
    case Expansion::equality: return expand_equality(site, callee);
    case Expansion::utf16_access: return expand_utf16_access(site);
    case Expansion::power:
      return arguments[2]->type.is(std::bit_cast<int64_t>(2.0)) && rule_out_nan(arguments[0]) &&
             answer(values_.binary(Op::mul, arguments[0], arguments[0]));
    case Expansion::clone: return expand_clone(site, callee);
    case Expansion::array_copy: return expand_array_copy(site, callee);
    case Expansion::new_array: return expand_new_array(site);
    case Expansion::array_length: return expand_array_length(site);
    case Expansion::allocate_instance: {
      Klass* klass = class_named_by(arguments[1]);
      return klass != nullptr && klass->shape == Shape::plain && klass->is_initialized() &&
             !klass->flags().is_abstract() && answer(new_instance(klass));
    }
    case Expansion::check_index:
      if (has_trapped(TrapReason::intrinsic)) return false;
      check({Condition::greater_equal}, arguments[1], values_.integer(0), TrapReason::intrinsic);
      check({Condition::below}, arguments[0], arguments[1], TrapReason::intrinsic);
      return answer(arguments[0]);
    case Expansion::caller_class: {
      // The caller is known if the method that asks has been inlined into it.
      if (!scope_->method.is_caller_sensitive()) return false;
      const Scope* caller = scope_->caller;
      while (caller != nullptr && is_plumbing(caller->method)) caller = caller->caller;
      return caller != nullptr && answer(values_.constant(assumptions_.mirror_of(caller->method.holder())));
    }
    case Expansion::referent:
    case Expansion::has_referent: {
      Node* reference = sharpen(arguments[0], Type::instance_of(known::Reference));
      Node* referent = load_field(reference, *known::Reference->find_field("referent"_symbol));
      return answer(expansion == Expansion::referent ? referent : truth_of(Condition::equal, referent, arguments[1]));
    }
    case Expansion::is_constant: return answer(values_.integer(arguments[0]->op == Op::constant ? 1 : 0));
    case Expansion::first_argument: return answer(arguments[0]);
  }
  return false;
}

// For a static method of numbers.
bool Parser::expand_to_node(CallSite& site, const Method& callee, Op op) {
  if (!Compiler::get().back_end().has_instruction_for(op)) return false;
  std::vector<Node*> numbers = site.arguments;
  std::erase(numbers, nullptr);
  Node* first = numbers[0];
  const BasicType kind = stack_type_of(callee.signature().result_type());
  Node* result = nullptr;
  if (op == Op::absolute && !is_floating(kind)) {
    result = values_.binary(Op::max, first, values_.value(Op::negate, kind, {first}));
  } else if (numbers.size() == 3) {
    result = values_.value(op, kind, {first, numbers[1], numbers[2]});
  } else {
    result = numbers.size() == 2 ? values_.binary(op, first, numbers[1]) : values_.value(op, kind, {first});
  }
  // In some releases Math.abs(float) keeps the sign of a NaN.
  if (op == Op::absolute && kind == BasicType::float_ && !rule_out_nan(result)) return false;
  leave_call(site, result);
  return true;
}

bool Parser::expand_rounding(CallSite& site, RoundNode::Toward toward) {
  if (!Compiler::get().back_end().has_instruction_for(Op::round) || !rule_out_nan(site.arguments[0])) return false;
  leave_call(site, values_.round(toward, site.arguments[0]));
  return true;
}

// String.equals. Interned names are mostly the same object, or else differ in length.
bool Parser::expand_equality(CallSite& site, Method& callee) {
  if (usable_intrinsic(callee) == nullptr) return false;
  Node* self = sharpen(site.arguments[0], Type::exactly(known::String));
  Node* other = site.arguments[1];
  // Goes on only where the test holds.
  const auto answer_unless = [&](Test test, Node* left, Node* right, float probability, int answer) {
    if (decide(test, left->type, right->type) == true) return;
    Path onward = split(test.negated(), left, right, 1 - probability);
    leave_call(site, values_.integer(answer));
    path_ = std::move(onward);
  };
  answer_unless({Condition::not_equal}, self, other, 0.7F, 1);
  answer_unless({Condition::not_equal}, other, values_.null(), 0.99F, 0);
  other = values_.cast(path_.control, other, Type::any(BasicType::reference).non_null());
  answer_unless(Test::fits(), other, class_word(known::String), 0.99F, 0);
  other = values_.cast(path_.control, other, Type::exactly(known::String));
  const auto size_of_text = [&](Node* string) {
    Node* bytes = load_field(string, *known::String->find_field("value"_symbol));
    return length_of(values_.cast(path_.control, bytes, bytes->type.non_null()));
  };
  Node* size = size_of_text(self);
  answer_unless({Condition::equal}, size, size_of_text(other), 0.5F, 0);
  call(site, {CallTarget::Dispatch::direct, &callee});
  return true;
}

// Leaves it to the method to decide which NaN comes back. False if that has been needed here before.
bool Parser::rule_out_nan(Node* value) {
  if (has_trapped(TrapReason::intrinsic)) return false;
  check({Condition::equal}, value, value, TrapReason::intrinsic);
  return true;
}

}  // namespace vm::opto

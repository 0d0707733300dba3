// The expansions of System.arraycopy and of an array's clone. Most copies are short, and a call would take longer than
// they do.
#include <utility>

#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

constexpr int64_t longest_unrolled_clone = 8;

}  // namespace

// Goes on where that many elements are few enough, and makes the call elsewhere. False if they never are.
bool Parser::call_unless_short(CallSite& site, Method& callee, const Klass& array_class, Node* length) {
  Node* bound = values_.integer((CopyNode::most_bytes >> array_class.element_shift) + 1);
  const std::optional<bool> is_short = decide({Condition::below}, length->type, bound->type);
  if (is_short == true) return true;
  Path onward = is_short ? Path() : split({Condition::above_equal}, length, bound, 0.3F);
  call(site, {CallTarget::Dispatch::direct, &callee});
  path_ = std::move(onward);
  return !is_short;
}

void Parser::copy_elements(const Klass& array_class, std::initializer_list<Node*> operands) {
  append<CopyNode>(Op::copy_elements, operands)->element = element_type_in(array_class);
}

bool Parser::expand_array_copy(CallSite& site, Method& callee) {
  Node* source = site.arguments[0];
  Node* target = site.arguments[2];
  const Klass* klass = known_array_class(source);
  const Klass* other = known_array_class(target);
  if (klass == nullptr || other == nullptr || has_trapped(TrapReason::intrinsic)) return false;
  const bool has_references = klass->shape == Shape::reference_array;
  if (has_references ? other->shape != klass->shape : other != klass) return false;

  const auto insist = [&](Condition condition, Node* left, Node* right) {
    check({condition}, left, right, TrapReason::intrinsic);
  };
  source = trap_if_null(source, TrapReason::intrinsic);
  target = trap_if_null(target, TrapReason::intrinsic);
  // No element needs a store check then.
  if (has_references && !(target->type.is_exact && klass->is_subtype_of(other)))
    insist(Condition::equal, class_of(source), class_of(target));
  Node* source_index = site.arguments[1];
  Node* target_index = site.arguments[3];
  Node* length = site.arguments[4];
  if (!call_unless_short(site, callee, *klass, length)) return true;
  insist(Condition::greater_equal, values_.binary(Op::or_, source_index, target_index), values_.integer(0));
  insist(Condition::less_equal, source_index, values_.binary(Op::sub, length_of(source), length));
  insist(Condition::less_equal, target_index, values_.binary(Op::sub, length_of(target), length));
  copy_elements(*klass, {source, source_index, target, target_index, length});
  leave_call(site, nullptr);
  return true;
}

// One of a known length is copied element by element, so that escape analysis can remove it.
bool Parser::expand_array_clone(CallSite& site, Method& callee) {
  Node* original = site.arguments[0];
  Klass* klass = original->type.klass;
  if (!original->type.is_exact && has_trapped(TrapReason::intrinsic)) return false;
  check({Condition::equal}, class_of(original), class_word(klass), TrapReason::intrinsic);
  original = sharpen(original, Type::exactly(klass));
  Node* length = length_of(original);
  if (!call_unless_short(site, callee, *klass, length)) return true;
  AllocationNode* copy = new_array(klass, length);
  copy->is_result = false;
  if (length->type.is_constant() && length->type.low <= longest_unrolled_clone) {
    const BasicType element = element_type_in(*klass);
    for (int64_t i = 0; i < length->type.low; i++)
      store_element(copy, values_.integer(i), element, load_element(original, values_.integer(i), element));
  } else {
    copy_elements(*klass, {original, values_.integer(0), copy, values_.integer(0), length});
  }
  leave_call(site, copy);
  return true;
}

}  // namespace vm::opto

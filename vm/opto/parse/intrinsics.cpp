// The expansions of intrinsics: the nodes that stand in for a call. An intrinsic's C++ body is called by the back end.
#include <cstddef>
#include <vector>

#include "base/settings/techniques.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "opto/back_end.hpp"
#include "opto/compiler.hpp"
#include "opto/parse/parser.hpp"
#include "runtime/library_frames.hpp"

namespace vm::opto {

Klass* Parser::class_named_by(const Node* mirror) {
  const KnownObject* object = mirror->type.object;
  return object != nullptr && !mirror->type.may_be_null ? Klass::of_mirror(object->handle) : nullptr;
}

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
    case Expansion::current_thread: return answer(values_.value(Op::current_thread, BasicType::reference, {}));
    case Expansion::fence: return answer(append(Op::fence, {}));
    case Expansion::barrier:
    case Expansion::spin_wait: return answer(append(Op::barrier, {}));
    case Expansion::keep_alive: return answer(append(Op::keep_alive, {arguments[0]}));

    case Expansion::is_instance:
    case Expansion::cast:
    case Expansion::is_primitive:
    case Expansion::is_array:
    case Expansion::is_interface: return expand_class_method(site, expansion);

    case Expansion::load:
    case Expansion::ordered_load:
    case Expansion::store:
    case Expansion::volatile_store:
    case Expansion::compare_and_set: return expand_unsafe_access(site, callee, expansion);

    case Expansion::get_class: {
      const Type& type = arguments[0]->type;
      if (type.is_exact) return answer(values_.constant(assumptions_.mirror_of(type.klass)));
      Node* cell = word_at(class_of(arguments[0]), offsetof(KlassHeader, mirror_cell));
      Node* mirror = word_at(cell, 0, BasicType::reference);
      mirror->type = Type::exactly(known::Class);
      return answer(mirror);
    }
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
    case Expansion::referent: {
      Node* reference = sharpen(arguments[0], Type::instance_of(known::Reference));
      return answer(load_field(reference, *known::Reference->find_field("referent"_symbol)));
    }
    case Expansion::is_constant: return answer(values_.integer(arguments[0]->op == Op::constant ? 1 : 0));
    case Expansion::first_argument: return answer(arguments[0]);
  }
  return false;
}

// For a static method of one or two numbers.
bool Parser::expand_to_node(CallSite& site, const Method& callee, Op op) {
  if (!Compiler::get().back_end().has_instruction_for(op)) return false;
  Node* first = site.arguments[0];
  // In some releases Math.abs(float) keeps the sign of a NaN, so a NaN is left to the method.
  if (op == Op::absolute && first->kind() == BasicType::float_) {
    if (has_trapped(TrapReason::intrinsic)) return false;
    check({Condition::equal}, first, first, TrapReason::intrinsic);
  }
  const size_t second = slots_of(first->kind());
  const BasicType kind = stack_type_of(callee.signature().result_type());
  leave_call(site, second < site.arguments.size() ? values_.binary(op, first, site.arguments[second])
                                                  : values_.value(op, kind, {first}));
  return true;
}

bool Parser::expand_class_method(CallSite& site, Expansion expansion) {
  Klass* klass = class_named_by(site.arguments[0]);
  const auto word = [&] {
    if (klass != nullptr) return class_word(klass);
    Node* mirror = sharpen(site.arguments[0], Type::exactly(known::Class));
    return load_field(mirror, *known::Class->find_field("<klass>"_symbol));
  };
  if (expansion == Expansion::is_instance) {
    test_instance(site.arguments[1], word(), site.popped_slots, site.exits);
    return true;
  }
  if (expansion == Expansion::cast) {
    if (has_trapped(TrapReason::intrinsic)) return false;
    check(Test::fits(), site.arguments[1], word(), TrapReason::intrinsic);
    leave_call(site, klass != nullptr && !klass->is_primitive() ? sharpen(site.arguments[1], Type::instance_of(klass))
                                                                : site.arguments[1]);
    return true;
  }
  // The other questions are answered only about a constant.
  if (klass == nullptr) return false;
  const bool answer = expansion == Expansion::is_primitive ? klass->is_primitive()
                      : expansion == Expansion::is_array   ? klass->is_array()
                                                           : klass->is_interface();
  leave_call(site, values_.integer(answer ? 1 : 0));
  return true;
}

}  // namespace vm::opto

// Library methods that become nodes. Those that the interpreter has in C++ are called as they are, by the back end.
#include "base/settings/techniques.hpp"
#include "interp/bytecode_tracer.hpp"
#include "opto/back_end.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

struct Operation {
  std::string_view holder;  // In java.lang.
  std::string_view name;
  std::string_view parameters;  // The letters that its first may have.
  Op op;
};

// clang-format off
constexpr Operation operations[] = {
    {"Math",       "sqrt",                  "D",  Op::square_root},
    {"StrictMath", "sqrt",                  "D",  Op::square_root},
    {"Math",       "abs",                   "FD", Op::absolute},
    {"Math",       "min",                   "IJ", Op::min},
    {"Math",       "max",                   "IJ", Op::max},
    {"Math",       "multiplyHigh",          "J",  Op::multiply_high},
    {"Double",     "doubleToRawLongBits",   "D",  Op::reinterpret},
    {"Double",     "longBitsToDouble",      "J",  Op::reinterpret},
    {"Float",      "floatToRawIntBits",     "F",  Op::reinterpret},
    {"Float",      "intBitsToFloat",        "I",  Op::reinterpret},
    {"Integer",    "bitCount",              "I",  Op::bit_count},
    {"Long",       "bitCount",              "J",  Op::bit_count},
    {"Integer",    "numberOfLeadingZeros",  "I",  Op::leading_zeros},
    {"Long",       "numberOfLeadingZeros",  "J",  Op::leading_zeros},
    {"Integer",    "numberOfTrailingZeros", "I",  Op::trailing_zeros},
    {"Long",       "numberOfTrailingZeros", "J",  Op::trailing_zeros},
};
// clang-format on

const Operation* find_operation(std::string_view holder, const Method& method) {
  const auto* found = std::ranges::find_if(operations, [&](const Operation& each) {
    return each.name == method.name().view() && each.holder == holder &&
           each.parameters.find(method.descriptor().view()[1]) != std::string_view::npos;
  });
  return found != std::end(operations) && has_instruction_for(found->op) ? found : nullptr;
}

}  // namespace

Klass* Parser::class_named_by(const Node* mirror) {
  const KnownObject* object = mirror->type.object;
  return object != nullptr && !mirror->type.may_be_null ? Klass::of_mirror(object->handle) : nullptr;
}

bool Parser::parse_intrinsic(CallSite& site, Method& callee) {
  if (!callee.holder()->loader_data().is_boot() || (!callee.flags().is_native() && BytecodeTracer::is_in_scope(callee)))
    return false;
  const std::string_view holder = callee.holder()->name().view();
  const std::string_view name = callee.name().view();
  const std::vector<Node*>& arguments = site.arguments;
  const auto answer = [&](Node* result) {
    leave_call(site, result);
    return true;
  };
  // The bodies of these two are empty, so they need their nodes whatever techniques are on.
  if (holder == "java/lang/Thread" && name == "onSpinWait") return answer(append(Op::barrier, {}));
  if (holder == "java/lang/ref/Reference" && name == "reachabilityFence")
    return answer(append(Op::keep_alive, {arguments[0]}));
  if (!uses(Technique::intrinsics)) return false;
  if (holder == "jdk/internal/misc/Unsafe") return parse_unsafe(site, callee);
  if (holder == "jdk/internal/util/Preconditions" && name == "checkIndex" && site.result.kind == BasicType::int_ &&
      !has_trapped(TrapReason::intrinsic)) {
    check({Condition::greater_equal}, arguments[1], values_.integer(0), TrapReason::intrinsic);
    check({Condition::below}, arguments[0], arguments[1], TrapReason::intrinsic);
    return answer(arguments[0]);
  }
  if (holder == "jdk/internal/reflect/Reflection" && name == "getCallerClass" && scope_->method.is_caller_sensitive()) {
    const Scope* caller = scope_->caller;
    while (caller != nullptr && is_plumbing(caller->method)) caller = caller->caller;
    return caller != nullptr && answer(values_.constant(assumptions_.mirror_of(caller->method.holder())));
  }
  if (!holder.starts_with("java/lang/")) return false;
  const std::string_view simple = holder.substr(holder.find('/', 5) + 1);
  if (const Operation* operation = find_operation(simple, callee)) {
    // Some releases keep the sign of a float's NaN.
    if (operation->op == Op::absolute && arguments[0]->kind() == BasicType::float_) {
      if (has_trapped(TrapReason::intrinsic)) return false;
      check({Condition::equal}, arguments[0], arguments[0], TrapReason::intrinsic);
    }
    const size_t second = slots_of(arguments[0]->kind());
    const BasicType kind = stack_type_of(callee.signature().result_type());
    return answer(second < arguments.size() ? values_.binary(operation->op, arguments[0], arguments[second])
                                            : values_.value(operation->op, kind, {arguments[0]}));
  }
  if (simple == "Class" && !callee.flags().is_static()) return parse_class_intrinsic(site, name);
  if (simple == "Object" && name == "getClass") {
    if (arguments[0]->type.is_exact) return answer(values_.constant(assumptions_.mirror_of(arguments[0]->type.klass)));
    Node* mirror =
        word_at(word_at(class_of(arguments[0]), offsetof(KlassHeader, mirror_cell)), 0, BasicType::reference);
    mirror->type = Type::exactly(known::Class);
    return answer(mirror);
  }
  if (simple == "Thread" && name == "currentThread")
    return answer(values_.value(Op::current_thread, BasicType::reference, {}));
  if (simple == "ref/Reference" && name == "get0") {
    Node* reference = sharpen(arguments[0], Type::instance_of(known::Reference));
    return answer(load_field(reference, *known::Reference->find_field("referent"_symbol)));
  }
  if (simple == "invoke/MethodHandleImpl" && name == "isCompileConstant")
    return answer(values_.integer(arguments[0]->op == Op::constant ? 1 : 0));
  if (simple == "invoke/MethodHandleImpl" && name == "profileBoolean") return answer(arguments[0]);
  return false;
}

bool Parser::parse_class_intrinsic(CallSite& site, std::string_view name) {
  Klass* klass = class_named_by(site.arguments[0]);
  const auto word = [&] {
    if (klass != nullptr) return class_word(klass);
    Node* mirror = sharpen(site.arguments[0], Type::exactly(known::Class));
    return load_field(mirror, *known::Class->find_field("<klass>"_symbol));
  };
  if (name == "isInstance") {
    test_instance(site.arguments[1], word(), site.popped_slots, site.exits);
    return true;
  }
  if (name == "cast" && !has_trapped(TrapReason::intrinsic)) {
    check(Test::fits(), site.arguments[1], word(), TrapReason::intrinsic);
    leave_call(site, klass != nullptr && !klass->is_primitive() ? sharpen(site.arguments[1], Type::instance_of(klass))
                                                                : site.arguments[1]);
    return true;
  }
  if (klass == nullptr || (name != "isPrimitive" && name != "isArray" && name != "isInterface")) return false;
  const bool answer = name == "isPrimitive" ? klass->is_primitive()
                      : name == "isArray"   ? klass->is_array()
                                            : klass->is_interface();
  leave_call(site, values_.integer(answer ? 1 : 0));
  return true;
}

}  // namespace vm::opto

// The linkers: MethodHandle.invokeBasic, which finds its target in the handle, and linkToStatic and its like, which
// find it in their last argument, a MemberName.
#include <vector>

#include "loader/dynamic_linking.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

bool dispatches(Linker linker) { return linker == Linker::link_to_virtual || linker == Linker::link_to_interface; }

}  // namespace

// The library replaces a handle's form, and a form's code, with others that do the same. The old ones would take other
// steps than the interpreter does.
void Parser::guard_form(Node* handle) {
  Node* object = handle;
  for (const Symbol name : {"form"_symbol, "vmentry"_symbol}) {
    const KnownObject& known = *object->type.object;
    Klass* holder = known.klass;
    while (holder->super()->super() != nullptr) holder = holder->super();
    const Field& field = *holder->find_field(name);
    Node* actual = load_field(object, field);
    object = values_.constant(assumptions_.value_at(known, field.offset, field.type));
    if (object->type.object == nullptr) throw Refusal{"a method handle has changed meanwhile"};
    check({Condition::equal}, actual, object, TrapReason::receiver);
  }
}

// If the handle or the MemberName is a constant, calls the target in place of the linker.
bool Parser::link_constant(CallSite& site, const Method& linker) {
  const Linker kind = linker.linker();
  const Type& holder = (kind == Linker::invoke_basic ? site.arguments.front() : site.arguments.back())->type;
  if (holder.object == nullptr || holder.may_be_null || kind > Linker::link_to_interface) return false;
  Handle member = holder.object->handle;
  if (kind == Linker::invoke_basic)
    member = member.get_ref(known::method_handle_form).get_ref(known::lambda_form_vmentry);
  CallTarget target{CallTarget::Dispatch::direct, method_of_member_name(member)};
  if (target.method == nullptr) return false;
  if (kind == Linker::invoke_basic && has_clock_) guard_form(site.arguments.front());
  if (kind != Linker::invoke_basic && kind != Linker::link_to_static) {
    if (site.arguments[0]->type.may_be_null && has_trapped(TrapReason::intrinsic)) return false;
    check({Condition::not_equal}, site.arguments[0], values_.null(), TrapReason::intrinsic);
    site.arguments[0] = sharpen(site.arguments[0], Assumptions::declared_type(target.method->holder()).non_null());
  }
  if (dispatches(kind)) {
    // vmindex is a vtable offset plus one, or the address of a Selector.
    const auto word = member.get<uint32_t>(known::member_name_vmindex);
    target.dispatch = word % 2 != 0 ? CallTarget::Dispatch::vtable : CallTarget::Dispatch::selector;
    if (word % 2 == 0) target.selector = from_low<Selector>(word);
  }
  if (kind != Linker::invoke_basic) site.arguments.pop_back();
  site.receivers = nullptr;
  dispatch(site, target);
  return true;
}

// The graph of a linker itself, for calls whose target is not constant. It ends in a tail call, so it leaves no frame.
// A null receiver and an interface call go to the interpreter's stub.
void Parser::parse_linker() {
  Method& linker = request_.method;
  const Linker kind = linker.linker();
  std::vector<Node*> operands = parameters_of(linker);
  operands.insert(operands.begin(), nullptr);
  const auto leave = [&](Op op, Node* method) {
    operands[0] = method;
    graph_.make_exit(op, path_.position(), operands);
  };
  const auto give_up_if = [&](Test test, Node* left, Node* right) {
    Path usual = split(test, left, right, 0.01F);
    leave(Op::tail_jump, values_.integer(low_address(&linker)));
    path_ = std::move(usual);
  };
  const auto field = [&](Node* object, uint32_t offset, BasicType type = BasicType::reference) {
    return load_in_order({Alias::any, type, 0, offset}, object, nullptr, Type::any(type));
  };

  if (kind != Linker::link_to_static) give_up_if({Condition::equal}, operands[1], values_.null());
  Node* member = kind == Linker::invoke_basic
                     ? field(field(operands[1], known::method_handle_form), known::lambda_form_vmentry)
                     : operands.back();
  if (!dispatches(kind))
    return leave(Op::tail_call,
                 field(field(member, known::member_name_method), known::resolved_method_vmtarget, BasicType::int_));
  Node* word = field(member, known::member_name_vmindex, BasicType::int_);
  give_up_if({Condition::equal}, values_.binary(Op::and_, word, values_.integer(1)), values_.integer(0));
  Node* receiver = values_.cast(path_.control, operands[1], Type::any(BasicType::reference).non_null());
  Node* vtable_offset = values_.binary(Op::sub, word, values_.integer(1));
  leave(Op::tail_call, word_at(values_.binary(Op::add, class_of(receiver), vtable_offset), 0));
}

}  // namespace vm::opto

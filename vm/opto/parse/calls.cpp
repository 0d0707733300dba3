// Calls. A virtual call is devirtualised by the receiver's type, by class hierarchy analysis or by the type profile.
// One that is not then inlined becomes a call node.
#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "bytecode/stack_effect.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "interp/translation.hpp"
#include "opto/compiler.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {

void Parser::parse_call(Instruction instruction) {
  Method& caller = scope_->method;
  const std::optional<CallTarget> target = try_resolve_call(&caller, scope_->bci);
  if (!target) return trap(TrapReason::unresolved);
  Method& callee = *target->method;
  const uint16_t index = instruction.pool_index();
  const uint32_t slots = StackEffect(instruction, caller.pool()).popped_slots();
  if (callee.flags().is_static() && !ensure_initialized(callee.holder())) return;
  if (instruction.info().has_receiver()) {
    Node* receiver = non_null(peek(slots));
    if (instruction.code() == Bytecode::invokevirtual) {
      sharpen(receiver,
              Assumptions::declared_type(try_resolve_class(caller.version(), caller.pool().class_index(index))));
    } else if (instruction.code() == Bytecode::invokespecial && caller.holder()->is_interface() &&
               !callee.is_constructor()) {
      require(Test::fits(), receiver, class_word(caller.holder()), Fault::receiver, receiver,
              class_word(caller.holder()));
    }
  }

  Paths exits;
  // The verifier has not checked what a method handle returns, so only its kind is known.
  const std::string_view result = MethodDescriptor(caller.pool().name_and_type(index).descriptor.view()).result();
  const bool is_linked =
      instruction.code() == Bytecode::invokedynamic || is_signature_polymorphic(caller.pool(), index);
  CallSite site{{path_.slots.end() - slots, path_.slots.end()},
                slots,
                is_linked ? Type::any(stack_type_of(basic_type_of(result[0])))
                          : assumptions_.declared_type(caller.holder(), result),
                scope_->profile != nullptr ? scope_->profile->receivers_at(scope_->bci) : nullptr,
                exits};
  if (callee.argument_slots() > slots) {
    site.arguments.push_back(target->appendix != nullptr
                                 ? values_.constant(assumptions_.constant_in(target->appendix, caller.holder()))
                                 : values_.null());
  }
  dispatch(site, *target);
  rejoin(exits);
}

// The receiver is not null. This, call_known() and call() end the current path, and add to the site's exits.
void Parser::dispatch(CallSite& site, const CallTarget& target) {
  if (target.dispatch == CallTarget::Dispatch::direct) return call_known(site, *target.method);
  if (Method* sole = sole_target(site.arguments[0]->type, target)) return call_known(site, *sole);
  const Node* before = path_.control;
  if (site.receivers != nullptr) dispatch_by_profile(site, target);
  if (path_.control == nullptr) return;
  if (path_.control != before) mark_rare_path([&] { return state_before(); });
  call(site, target);
}

Method* Parser::sole_target(const Type& receiver, const CallTarget& target) {
  if (receiver.is_exact || (receiver.klass != nullptr && receiver.klass->is_array()))
    return target_in(receiver.klass, target);
  if (target.dispatch != CallTarget::Dispatch::vtable) return nullptr;
  Method* inherited =
      receiver.klass != nullptr && !receiver.klass->is_interface() ? target_in(receiver.klass, target) : nullptr;
  Method* method = inherited != nullptr ? inherited : target.method;
  return !method->flags().is_abstract() && assumptions_.assume_final(*method) ? method : nullptr;
}

// Guarded inlining: tests for each common class in the profile, and inlines its method. The current path is then that
// of any other class. If the profile has seen no other, the last test is a check, and no path is left.
void Parser::dispatch_by_profile(CallSite& site, const CallTarget& target) {
  struct Choice {
    Klass* klass;
    Method* method;
    float count;
  };
  const ReceiverCounts seen = *site.receivers;
  auto remaining = static_cast<float>(seen.total());
  const float least_count = seen.others != 0 ? remaining / 3 : 1;
  bool is_complete =
      seen.others == 0 && remaining >= 16 && request_.trusts_profile && !has_trapped(TrapReason::receiver);
  std::vector<Choice> choices;
  for (const auto& [address, runs] : seen.classes) {
    if (address == 0) continue;
    const auto count = static_cast<float>(runs);
    Method* method = count >= least_count ? target_in(from_low<Klass>(address), target) : nullptr;
    if (method != nullptr &&
        (intrinsic_of(*method).expansion != Expansion::none || usable_intrinsic(*method) != nullptr ||
         should_inline(method->current(), path_.frequency * count / remaining))) {
      choices.push_back({assumptions_.use(from_low<Klass>(address)), method, count});
    } else {
      is_complete = false;
    }
  }
  std::ranges::sort(choices, std::greater(), &Choice::count);

  Node* actual = class_of(site.arguments[0]);
  for (const Choice& choice : choices) {
    Path other;
    if (is_complete && &choice == &choices.back()) {
      check({Condition::equal}, actual, class_word(choice.klass), TrapReason::receiver);
    } else {
      other = split({Condition::equal}, actual, class_word(choice.klass), choice.count / (remaining + 1));
    }
    remaining -= choice.count;
    CallSite narrowed = site;
    narrowed.arguments[0] = sharpen(site.arguments[0], Type::exactly(choice.klass));
    call_known(narrowed, *choice.method);
    path_ = std::move(other);
  }
}

void Parser::call_known(CallSite& site, Method& callee) {
  assumptions_.use(callee.holder());
  if (callee.linker() != Linker::none) {
    if (link_constant(site, callee)) return;
    result_.called_linkers.push_back(&callee);
  } else if (Compiler::get().blackholes.contains(callee)) {
    for (Node* argument : site.arguments) {
      if (argument != nullptr) append(Op::keep_alive, {argument});
    }
    return leave_call(site, nullptr);
  } else if (callee.is_object_constructor() && !must_run_bytecode(callee) && !BytecodeTracer::opens_gate(callee) &&
             !is_watched(callee, 0)) {
    note_parsed(callee);
    return call_object_constructor(site, callee);
  } else if (parse_intrinsic(site, callee)) {
    return note_parsed(callee);
  } else if (should_inline(callee.current(), path_.frequency)) {
    return inline_call(site, callee.current());
  }
  call(site, {CallTarget::Dispatch::direct, &callee});
}

void Parser::call(CallSite& site, const CallTarget& target) {
  drop(site.popped_slots);
  charge_all();
  CallNode* node = make_call(site.arguments, capture(Resumption::after), site.result);
  path_.tally.untested = 0;  // The back end tests the countdown after each call.
  node->dispatch = static_cast<CallNode::Dispatch>(target.dispatch);
  node->method = target.method;
  node->selector = target.selector;
  if (target.dispatch == CallTarget::Dispatch::direct) node->intrinsic = usable_intrinsic(*target.method);
  if (node->intrinsic != nullptr) note_parsed(*target.method);
  assumptions_.use(target.selector != nullptr ? target.selector->named_class() : target.method->holder());
  add_exit(site, finish_call(node));
}

CallNode* Parser::make_call(Graph::Inputs arguments, StateNode* state, const Type& result) {
  auto* node = append<CallNode>(Op::call, {state}, result);
  for (Node* argument : arguments) graph_.add_input(node, argument);
  return node;
}

Node* Parser::finish_call(CallNode* call) {
  if (!needs_handler()) return call;
  call->has_handler = true;
  Path returned = path_;
  returned.control = graph_.make_projection(call, ProjectionNode::returned, path_.frequency);
  path_.frequency /= 20;
  path_.tally = {};  // The unwinder has charged the countdown, and tested it.
  Node* thrown = graph_.make_projection(call, ProjectionNode::thrown, path_.frequency);
  path_.control = graph_.make(Op::caught, {thrown}, Type::instance_of(known::Throwable).non_null());
  throw_exception(path_.control);
  path_ = std::move(returned);
  return call;
}

Node* Parser::call_runtime(const RuntimeCall& function, Graph::Inputs arguments, StateNode* state, const Type& result) {
  CallNode* node = make_call(arguments, state, result);
  node->dispatch = CallNode::Dispatch::runtime;
  node->function = &function;
  return finish_call(node);
}

// For a function that has no result and never throws.
void Parser::call_quietly(const RuntimeCall& function, Graph::Inputs arguments, StateNode* state) {
  CallNode* node = make_call(arguments, state, {});
  node->dispatch = CallNode::Dispatch::runtime;
  node->function = &function;
}

// Ends a call that became other nodes, and no call node.
void Parser::leave_call(CallSite& site, Node* result) {
  drop(site.popped_slots);
  add_exit(site, result);
}

void Parser::add_exit(CallSite& site, Node* result) {
  if (site.result.kind != BasicType::void_) push(result);
  site.exits.push_back(take_path());
}

}  // namespace vm::opto

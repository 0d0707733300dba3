// Decides which calls to inline, and parses the callee in place of the call.
#include <utility>

#include "bytecode/flow_graph.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/chosen_steps.hpp"
#include "interp/frame_observer.hpp"
#include "interp/translation.hpp"
#include "opto/options/commanded_methods.hpp"
#include "opto/parse/parser.hpp"
#include "opto/tiers/method_history.hpp"
#include "runtime/frames.hpp"

namespace vm::opto {
namespace {

// Sizes are in bytes of bytecode. A frequency is how often the call runs for each run of the compiled method.
constexpr size_t trivial_size = 10;
constexpr size_t small_size = 40;
constexpr size_t hot_size = 250;
constexpr float warm_frequency = 0.02F;
constexpr float hot_frequency = 0.3F;
constexpr uint32_t deepest = 10;
constexpr uint32_t node_budget = 2500;            // A larger graph inlines only trivial and forced methods.
constexpr uint32_t last_node_budget = 20'000;     // A larger graph inlines nothing.
constexpr size_t largest_compiled_callee = 2000;  // In bytes of machine code.
// Deoptimisation rebuilds all the frames that are inlined at one place with no stack check, so they must fit in the
// margin of the Java stack.
constexpr size_t most_frame_slots = Thread::largest_inlined_frames / sizeof(Slot);

// What the user's commands or the library's annotations ask for. Earlier ones win.
enum class InlineHint : uint8_t { commanded, forbidden, forced, none };

InlineHint inline_hint_of(const Method& method) {
  if (is_commanded(Directive::inline_, method)) return InlineHint::commanded;
  if (is_commanded(Directive::dont_inline, method)) return InlineHint::forbidden;
  return method.is_compiled_lambda_form() || method.is_force_inlined() ? InlineHint::forced : InlineHint::none;
}

}  // namespace

bool Parser::should_inline(Method& callee, float frequency) const {
  const size_t size = callee.code().bytes.size();
  if (size == 0 || callee.holder()->state < ClassState::linked || graph_.size() > last_node_budget ||
      scope_->frame_slots + frame_slots_of(callee.code()) > most_frame_slots ||
      reason_to_interpret(callee) != nullptr || has_stops(callee) ||
      (callee.changes_current_thread() && !changes_current_thread()) ||
      (MethodHistory::is_refused(callee) && is_among_those_to_compile(callee)) || usable_intrinsic(callee) != nullptr) {
    return false;
  }
  // Code that has steps cannot run while each step is wanted.
  if (BytecodeTracer::opens_gate(callee) || chosen_steps::is_dense(callee) ||
      (!result_.has_steps && BytecodeTracer::wants_next_step() && BytecodeTracer::is_in_scope(callee))) {
    return false;
  }
  uint32_t recursions = 0;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller)
    recursions += &scope->method == &callee ? 1 : 0;
  switch (inline_hint_of(callee)) {
    case InlineHint::commanded: return recursions < 2 && !FlowGraph(callee.code()).is_intricate();
    case InlineHint::forbidden: return false;
    // Many method handles share one lambda form, so a chain of handles looks like recursion.
    case InlineHint::forced: return recursions < 8 && frequency > 0 && !FlowGraph(callee.code()).has_subroutines();
    case InlineHint::none: break;
  }
  if (recursions > 1 || scope_->depth >= deepest + (size <= trivial_size ? 5 : 0)) return false;
  if (size > trivial_size) {
    if (graph_.size() > node_budget || frequency < warm_frequency || size > hot_size) return false;
    if (callee.is_constructor() && callee.holder()->is_subtype_of(known::Throwable)) return false;
    if (MethodHistory::code_size(callee) > largest_compiled_callee) return false;
    if (size > small_size && (frequency < hot_frequency || find_profile(callee) == nullptr)) return false;
  }
  return !FlowGraph(callee.code()).is_intricate();
}

void Parser::inline_call(CallSite& site, Method& callee) {
  result_.inlined_methods++;
  StateNode* const own_state = state_before_;
  drop(site.popped_slots);
  const Path caller = path_;
  Scope scope = make_scope(callee, 0, capture(Resumption::after));
  scope.depth = scope_->depth + (inline_hint_of(callee) == InlineHint::none ? 1 : 0);
  scope.callers_hold_new_object = holds_new_object();
  scope_ = &scope;
  enter_method(site.arguments);
  parse_blocks();
  scope_ = scope.caller;

  // Makes a path that has left the callee the caller's current one. Returns its result or its exception.
  const auto come_back = [&](const Path& path) {
    path_ = {path.control, path.memory, path.frequency, caller.lock_count, caller.slots, path.tally};
    return path.slots.empty() ? nullptr : path.slots[0];
  };
  if (!scope.throws.empty()) throw_exception(come_back(merge(scope.throws)));
  for (const Path& path : scope.returns) add_exit(site, come_back(path));
  state_before_ = own_state;
}

}  // namespace vm::opto

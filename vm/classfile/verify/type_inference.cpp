#include "classfile/verify/type_inference.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "bytecode/flow_graph.hpp"
#include "classfile/verify/effects.hpp"
#include "classfile/verify/handler_table.hpp"
#include "classfile/verify/report.hpp"
#include "classfile/verify/static_constraints.hpp"

namespace vm::verify {
namespace {

constexpr uint32_t cost_of_a_step = 32;

// Each of a frame's subroutines is searched for among the other's.
size_t cost_of_a_visit(const FrameTypes& frame) {
  return 2 * cost_of_a_step + frame.bytes_of_a_copy() / 8 + frame.subroutines.size() * frame.subroutines.size();
}

// Keeps the subroutines that both paths are in. Returns whether `known` changed.
bool merge_subroutines(FrameTypes& known, const FrameTypes& incoming) {
  const auto is_left = [&](const ActiveSubroutine& active) { return incoming.subroutine(active.entry) == nullptr; };
  bool changed = std::erase_if(known.subroutines, is_left) > 0;
  for (ActiveSubroutine& active : known.subroutines)
    changed |= active.add_writes_of(*incoming.subroutine(active.entry));
  return changed;
}

class TypeInference {
 public:
  explicit TypeInference(MethodState& state)
      : state_(state), code_(state.code), frame_(state.frame), graph_(code_), handlers_(state, graph_.handlers()) {}

  void run() {
    if (graph_.has_subroutines()) find_calls();
    state_.bci = 0;
    flow_to(0, frame_, frame_.stack);
    state_.frame_is_known = true;
    // Sweeps in the order of the code, which compilers make close to the order of flow.
    for (uint32_t bci = 0; !pending_.empty();) {
      auto next = pending_.lower_bound(bci);
      if (next == pending_.end()) next = pending_.begin();
      bci = pending_.extract(next).value();
      run_from(bci++);
    }
    check_no_recursion();
  }

 private:
  struct Subroutine {
    std::vector<uint32_t> calls;
    std::optional<uint32_t> exit;  // Its ret.
  };

  void spend(size_t units) { state_.types.budget.spend(units); }

  void find_calls() {
    for (const Instruction call : code_.instructions()) {
      if (call.kind() == BytecodeKind::subroutine_call) subroutines_[call.branch_target()].calls.push_back(call.bci());
    }
  }

  // Where paths may meet, and at each jsr and ret, since a return combines their frames.
  bool saves_frame_at(uint32_t bci) const {
    const BytecodeKind kind = code_.at(bci).kind();
    return graph_.is_target(bci) || kind == BytecodeKind::subroutine_call || kind == BytecodeKind::subroutine_return;
  }

  // Goes from one saved frame to the next, through the untaken side of any branch on the way.
  void run_from(uint32_t bci) {
    frame_ = saved_.at(bci);
    frame_.handlers_are_due = true;
    spend(cost_of_a_visit(frame_));
    do {
      spend(cost_of_a_step + 4 * frame_.subroutines.size());
      state_.bci = bci;
      const Instruction instruction = code_.at(bci);
      flow_to_handlers();
      apply_effects(state_, instruction);
      // A constructor that throws may have done its work or not, so a handler must suit both.
      if (is_constructor_call(state_.file.pool, instruction)) flow_to_handlers();
      if (instruction.kind() == BytecodeKind::subroutine_call) return call_subroutine(instruction);
      if (instruction.kind() == BytecodeKind::subroutine_return) return leave_subroutine(instruction);
      instruction.for_each_target([&](uint32_t target) { flow_to(target, frame_, frame_.stack); });
      if (!instruction.info().falls_through()) return;
      bci = after(instruction);
    } while (!saves_frame_at(bci));
    flow_to(bci, frame_, frame_.stack);
  }

  uint32_t after(const Instruction& instruction) const {
    if (instruction.next_bci() == code_.bytes.size()) reject("execution runs past the end of the code");
    return instruction.next_bci();
  }

  void flow_to_handlers() {
    handlers_.for_each_due([&](uint32_t handler, VerificationType caught) { flow_to(handler, frame_, {&caught, 1}); });
  }

  void flow_to(uint32_t target, const FrameTypes& incoming, std::span<const VerificationType> stack) {
    const auto [place, is_first] = saved_.try_emplace(target, incoming);
    FrameTypes& known = place->second;
    if (is_first) known.stack.assign(stack.begin(), stack.end());
    spend(is_first ? known.bytes_of_a_copy() : cost_of_a_visit(incoming));
    if (is_first || merge(target, known, incoming, stack)) pending_.insert(target);
  }

  // Returns whether `known` changed.
  bool merge(uint32_t target, FrameTypes& known, const FrameTypes& incoming, std::span<const VerificationType> stack) {
    const auto mismatch = [&](const std::string& problem) {
      throw Rejection{vm::format("two paths reach {} with {}", target, problem),
                      frame_text(vm::format("At {} on the other path", target), known)};
    };
    if (known.stack.size() != stack.size()) {
      mismatch(vm::format("stacks of depth {} and {}", stack.size(), known.stack.size()));
    }
    bool changed = merge_subroutines(known, incoming);
    for (size_t i = 0; i < stack.size(); i++) {
      const VerificationType merged = state_.types.merge(known.stack[i], stack[i]);
      if (merged.is_top() && known.stack[i] != stack[i]) {
        mismatch(vm::format("{} and {} in stack slot {}", stack[i].text(), known.stack[i].text(), i));
      }
      changed |= std::exchange(known.stack[i], merged) != merged;
    }
    changed |= known.locals.merge(incoming.locals, [&](VerificationType one, VerificationType other) {
      spend(cost_of_a_step);
      return state_.types.merge(one, other);
    });
    if (incoming.this_is_uninitialized) changed |= !std::exchange(known.this_is_uninitialized, true);
    return changed;
  }

  void call_subroutine(const Instruction& call) {
    const uint32_t entry = call.branch_target();
    // A path still to be followed may show that the subroutine has been left. If none does, it is recursion.
    if (frame_.subroutine(entry) != nullptr) return;
    // A subroutine is analysed once for all its callers, so it could mix up their unconstructed objects.
    frame_.forget_new_objects();
    frame_.subroutines.push_back({entry, {}});
    flow_to(entry, frame_, frame_.stack);
    if (const std::optional<uint32_t> exit = subroutines_[entry].exit) return_to(call, saved_.at(*exit));
  }

  void leave_subroutine(const Instruction& ret) {
    const uint32_t entry = frame_.local(ret.local()).bci();
    if (frame_.subroutine(entry) == nullptr) reject("ret leaves the subroutine at {}, which may not be running", entry);
    Subroutine& subroutine = subroutines_[entry];
    if (subroutine.exit.value_or(ret.bci()) != ret.bci()) {
      reject("the subroutine at {} may have only one ret, and has another at {}", entry, *subroutine.exit);
    }
    subroutine.exit = ret.bci();
    spend(cost_of_a_step * subroutine.calls.size());
    for (const uint32_t call : subroutine.calls) {
      if (saved_.contains(call)) return_to(code_.at(call), frame_);
    }
  }

  // The locals that the subroutine did not write are as this caller left them.
  void return_to(const Instruction& call, const FrameTypes& at_exit) {
    const ActiveSubroutine* finished = at_exit.subroutine(call.branch_target());
    if (finished == nullptr) return;  // The ret is pending, and will be rejected.
    FrameTypes resumed = saved_.at(call.bci());
    spend(cost_of_a_visit(resumed) + finished->written.size());
    for (uint32_t word = 0; word < finished->written.size(); word++) {
      for (uint64_t bits = finished->written[word]; bits != 0; bits &= bits - 1) {
        const uint32_t index = 64 * word + std::countr_zero(bits);
        spend(8 + 4 * resumed.subroutines.size());
        const bool is_second_half = index > 0 && at_exit.local(index - 1).is_wide();
        if (!is_second_half) resumed.store(index, at_exit.local(index));
      }
    }
    resumed.stack = at_exit.stack;
    resumed.this_is_uninitialized &= at_exit.this_is_uninitialized;
    resumed.forget_new_objects();
    flow_to(after(call), resumed, resumed.stack);
  }

  void check_no_recursion() {
    for (const auto& [entry, subroutine] : subroutines_) {
      for (const uint32_t call : subroutine.calls) {
        const auto reached = saved_.find(call);
        if (reached == saved_.end() || reached->second.subroutine(entry) == nullptr) continue;
        state_.bci = call;
        frame_ = reached->second;
        reject("jsr calls the subroutine at {}, which is already running", entry);
      }
    }
  }

  MethodState& state_;
  const Code& code_;
  FrameTypes& frame_;
  FlowGraph graph_;
  HandlerTable handlers_;
  std::unordered_map<uint32_t, FrameTypes> saved_;  // By bci, once it has been reached.
  std::set<uint32_t> pending_;
  std::map<uint32_t, Subroutine> subroutines_;  // By entry.
};

}  // namespace

void infer_types(MethodState& state) {
  find_instructions(state);
  for (const Instruction instruction : state.code.instructions()) {
    state.bci = instruction.bci();
    if (has_operands_to_check(state, instruction)) check_operands(state, instruction);
  }
  state.bci.reset();
  TypeInference(state).run();
}

}  // namespace vm::verify

#include "classfile/verify/type_inference.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "classfile/verify/effects.hpp"
#include "classfile/verify/handler_table.hpp"
#include "classfile/verify/report.hpp"
#include "classfile/verify/static_constraints.hpp"

namespace vm::verify {
namespace {

constexpr uint32_t cost_of_a_step = 32;

// Each of a frame's subroutines is searched for among the other's.
size_t cost_of_a_visit(const Frame& frame) {
  return 2 * cost_of_a_step + frame.bytes_of_a_copy() / 8 + frame.subroutines.size() * frame.subroutines.size();
}

// Keeps the subroutines that both paths are in. Returns whether `known` changed.
bool merge_subroutines(Frame& known, const Frame& incoming) {
  const auto is_left = [&](const ActiveSubroutine& active) { return incoming.subroutine(active.entry) == nullptr; };
  bool changed = std::erase_if(known.subroutines, is_left) > 0;
  for (ActiveSubroutine& active : known.subroutines)
    changed |= active.add_writes_of(*incoming.subroutine(active.entry));
  return changed;
}

class TypeInference {
 public:
  explicit TypeInference(MethodState& state)
      : state_(state), code_(state.code), frame_(state.frame), handlers_(state), starts_block_(code_.bytes.size()) {}

  void run() {
    find_blocks();
    state_.bci = 0;
    flow_to(0, frame_, frame_.stack);
    state_.frame_is_known = true;
    // Sweeps in the order of the code, which compilers make close to the order of flow.
    for (uint32_t bci = 0; !pending_.empty();) {
      auto next = pending_.lower_bound(bci);
      if (next == pending_.end()) next = pending_.begin();
      bci = pending_.extract(next).value();
      run_block(bci++);
    }
    check_no_recursion();
  }

 private:
  struct Subroutine {
    std::vector<uint32_t> calls;
    std::optional<uint32_t> exit;  // Its ret.
  };

  void spend(size_t units) { state_.types.budget.spend(units); }

  // Each jsr and ret starts a block, since a return combines their saved frames.
  void find_blocks() {
    for (uint32_t bci = 0; bci < code_.bytes.size(); bci = code_.at(bci).next_bci()) {
      const Instruction instruction = code_.at(bci);
      instruction.for_each_target([&](uint32_t target) { starts_block_[target] = true; });
      const Flow flow = info(instruction.code()).flow;
      if (flow == Flow::subroutine) subroutines_[instruction.branch_target()].calls.push_back(bci);
      if (flow == Flow::subroutine || flow == Flow::subroutine_return) starts_block_[bci] = true;
    }
    for (uint32_t i = 0; i < code_.handler_count; i++) starts_block_[code_.handler(i).handler] = true;
  }

  void run_block(uint32_t bci) {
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
      const Flow flow = info(instruction.code()).flow;
      if (flow == Flow::subroutine) return call_subroutine(instruction);
      if (flow == Flow::subroutine_return) return leave_subroutine(instruction);
      instruction.for_each_target([&](uint32_t target) { flow_to(target, frame_, frame_.stack); });
      if (flow != Flow::next && flow != Flow::branch) return;
      bci = after(instruction);
    } while (!starts_block_[bci]);
    flow_to(bci, frame_, frame_.stack);
  }

  uint32_t after(const Instruction& instruction) const {
    if (instruction.next_bci() == code_.bytes.size()) reject("execution runs past the end of the code");
    return instruction.next_bci();
  }

  void flow_to_handlers() {
    handlers_.for_each_due([&](uint32_t handler, Type caught) { flow_to(handler, frame_, {&caught, 1}); });
  }

  void flow_to(uint32_t target, const Frame& incoming, std::span<const Type> stack) {
    const auto [place, is_first] = saved_.try_emplace(target, incoming);
    Frame& known = place->second;
    if (is_first) known.stack.assign(stack.begin(), stack.end());
    spend(is_first ? known.bytes_of_a_copy() : cost_of_a_visit(incoming));
    if (is_first || merge(target, known, incoming, stack)) pending_.insert(target);
  }

  // Returns whether `known` changed.
  bool merge(uint32_t target, Frame& known, const Frame& incoming, std::span<const Type> stack) {
    const auto mismatch = [&](const std::string& problem) {
      throw Rejection{vm::format("two paths reach {} with {}", target, problem),
                      frame_text(vm::format("At {} on the other path", target), known)};
    };
    if (known.stack.size() != stack.size()) {
      mismatch(vm::format("stacks of depth {} and {}", stack.size(), known.stack.size()));
    }
    bool changed = merge_subroutines(known, incoming);
    for (size_t i = 0; i < stack.size(); i++) {
      const Type merged = state_.types.merge(known.stack[i], stack[i]);
      if (merged.is_top() && known.stack[i] != stack[i]) {
        mismatch(vm::format("{} and {} in stack slot {}", stack[i].text(), known.stack[i].text(), i));
      }
      changed |= std::exchange(known.stack[i], merged) != merged;
    }
    changed |= known.locals.merge(incoming.locals, [&](Type one, Type other) {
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
  void return_to(const Instruction& call, const Frame& at_exit) {
    const ActiveSubroutine* finished = at_exit.subroutine(call.branch_target());
    if (finished == nullptr) return;  // The ret is pending, and will be rejected.
    Frame resumed = saved_.at(call.bci());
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
  Frame& frame_;
  HandlerTable handlers_;
  std::vector<bool> starts_block_;
  std::unordered_map<uint32_t, Frame> saved_;  // At the start of each block that has been reached.
  std::set<uint32_t> pending_;
  std::map<uint32_t, Subroutine> subroutines_;  // By entry.
};

}  // namespace

void infer_types(MethodState& state) {
  find_instructions(state);
  for (uint32_t bci = 0; bci < state.code.bytes.size(); bci = state.code.at(bci).next_bci()) {
    state.bci = bci;
    check_operands(state, state.code.at(bci));
  }
  state.bci.reset();
  TypeInference(state).run();
}

}  // namespace vm::verify

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "opto/evaluator/memory_states.hpp"
#include "opto/evaluator/resumption.hpp"
#include "opto/graph/graph.hpp"
#include "opto/graph/vector_program.hpp"

namespace vm::opto {

// The evaluator deoptimises when either count runs out, as compiled code does under --deopt-stress.
struct Patience {
  uint32_t safepoints = 1'000'000;
  uint32_t checks = UINT32_MAX;
};

// Runs a graph by its edges alone, with no schedule. Control walks the fixed nodes. A floating node is computed as soon
// as all its inputs have values, which is the earliest that code motion could put it. So a node that lacks an edge runs
// too soon. Every value is held to its node's type.
class Evaluator {
 public:
  struct Trap {
    const StateNode* state;
    TrapReason reason;
  };

  explicit Evaluator(const Graph& graph, Patience patience = {})
      : graph_(graph), patience_(patience), results_(graph.size()) {}

  // Like call_java, and only once. Throws JavaException, or EvaluationFault if the graph cannot be run.
  Value run(const Method& method, std::span<const Value> arguments);
  // The same, for parameters that are the slots of a frame.
  Value run(std::span<const Value> slots);

  // On-stack replacement. At the `polls`th loop header of the method's own frame, `rest` takes the frame over.
  void replace_frame_after(uint32_t polls, std::function<Value(const FrameValues&)> rest) {
    polls_left_ = polls;
    replacement_ = std::move(rest);
  }

  // Set if a check failed, a trap was reached, or a call with no handler threw.
  std::optional<Trap> trap;

 private:
  struct Result {
    Value value{};
    const MemoryState* memory = nullptr;
    bool has_value = true;  // A call that has thrown is still a state of memory.
  };

  // evaluator.cpp
  const Node* step(const Node& node);
  const Node* next_after(const Node& node);
  void enter_merge(const Node& merge, const Node& predecessor);
  void define(const Node& node, Result result);
  void compute_if_ready(const Node& node);
  void check_loads_due_at(const Node& control);
  const Result& result_of(const Node& user, const Node* input) const;
  Value operand(const Node& node, size_t index) const;
  const MemoryState* memory_of(const Node& node) const { return result_of(node, node.memory()).memory; }
  std::vector<FrameValues> frames_at(const Node& node);
  const Node* leave(const Node& node, Value result = {}, Handle exception = {});

  // effects.cpp
  Result run_effect(const Node& node);
  Value run_visible_effect(const Node& node);
  Value call(const CallNode& call);
  const MemoryState* copy_elements(const CopyNode& copy);
  Value access_raw(const RawAccessNode& access);
  bool is_latest_lock(const Node& mismatch) const;
  HeapPlace place_of(const AccessNode& access) const;

  // vector_loops.cpp
  Result run_vector_loop(const VectorLoopNode& loop);

  // virtual_objects.cpp
  void make_virtual_objects(const Node& site);

  const Graph& graph_;
  Patience patience_;
  uint32_t polls_left_ = 0;
  std::function<Value(const FrameValues&)> replacement_;
  MemoryStates memory_;
  std::vector<std::optional<Result>> results_;  // By id.
  std::vector<const Node*> trail_;              // The nodes that have results, in the order that they got them.
  Handle thrown_;                               // By the latest call.
  Value returned_;
};

}  // namespace vm::opto

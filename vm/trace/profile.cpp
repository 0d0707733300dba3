// --profile and --histogram=stacks
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "trace/analyses.hpp"
#include "trace/call_tree.hpp"
#include "trace/histograms.hpp"
#include "trace/names.hpp"
#include "trace/output_file.hpp"
#include "trace/per_method.hpp"

namespace vm {
namespace {

// Gives `receive` each stack that has steps, as "outer;inner".
template <typename Receive>
void for_each_stack(const CallTree& node, const std::string& prefix, const Receive& receive) {
  for (const auto& [name, callee] : node.callees) {
    if (callee.own_steps != 0) receive(prefix + name, callee.own_steps);
    for_each_stack(callee, prefix + name + ';', receive);
  }
}

class StackHistogram : public Histogram {
 public:
  uint64_t next_wanted_step() const override { return no_step; }
  void trace(const Step& /*step*/) override {}
  TrailDetail wanted_runs() const override { return TrailDetail::callers; }

  // A frame's place on the Java stack tells which frames have returned since the last run.
  void trace_runs(const Runs& runs) override {
    Stack& stack = stacks_[runs.stack_base];
    const LowAddress bottom = low_address(runs.stack_base);
    if (runs.gate_frame != nullptr && !stack.empty() && stack.front().height != low_address(runs.gate_frame) - bottom)
      stack.clear();
    for (const TrailEntry& entry : runs.entries) {
      const StepRun& run = entry.run();
      const uint32_t height = entry.frame_or_length - bottom;
      while (!stack.empty() && stack.back().height > height) stack.pop_back();
      if (stack.empty() || stack.back().height != height) stack.emplace_back();
      Activation& top = stack.back();
      if (top.method != run.method) top = {height, run.method, nullptr};
      if (run.length == 0) continue;
      if (top.node == nullptr) find_nodes(stack);
      top.node->tree->own_steps += run.length;
    }
  }

  Counts counts() const override {
    Counts named;
    for_each_stack(root_, "", [&](const std::string& stack, uint64_t steps) { named[stack] += steps; });
    return named;
  }

 protected:
  virtual std::string frame_name(const Method& method) const { return dotted_name(method); }
  const CallTree& root() const { return root_; }

 private:
  // A place in the tree, with a quick way to each callee's. Overloads share a tree.
  struct Node {
    CallTree* tree;
    uint32_t depth;
    std::vector<std::pair<uint32_t, Node*>> callees{};  // By TracedMethodNumber, ascending.
  };

  struct Activation {
    uint32_t height;  // On the Java stack.
    const Method* method;
    Node* node;  // Null until the frame or a callee takes a step.
  };
  using Stack = std::vector<Activation>;

  void find_nodes(Stack& stack) {
    auto next = stack.end();
    while (next != stack.begin() && next[-1].node == nullptr) --next;
    for (Node* node = next != stack.begin() ? next[-1].node : &nodes_.front(); next != stack.end(); ++next)
      next->node = node = callee_of(*node, *next->method);
  }

  Node* callee_of(Node& caller, const Method& method) {
    if (caller.depth > CallTree::deepest) return &caller;
    const uint32_t number = TracedMethodNumber::of(method);
    const auto known = std::ranges::lower_bound(caller.callees, number, {}, &std::pair<uint32_t, Node*>::first);
    if (known != caller.callees.end() && known->first == number) return known->second;
    return caller.callees.emplace(known, number, make_node(caller, method))->second;
  }

  [[gnu::noinline]] Node* make_node(Node& caller, const Method& method) {
    const bool has_steps = !method.flags().is_native() && BytecodeTracer::is_in_scope(method);
    if (!has_steps && method.is_hidden()) return &caller;
    const std::string name = caller.depth == CallTree::deepest ? CallTree::deeper : frame_name(method);
    return &nodes_.emplace_back(Node{&caller.tree->callees[name], caller.depth + 1});
  }

  CallTree root_;
  // A new thread may get an old one's stack, all of which its first frame pops.
  std::unordered_map<const Slot*, Stack> stacks_;
  std::deque<Node> nodes_{{&root_, 0}};
};

class CallProfile final : public StackHistogram {
 public:
  explicit CallProfile(const TraceOptions& wishes) : wishes_(wishes), file_(wishes.profile, "profile", STDOUT_FILENO) {}

  void finish(const Ending& ending) override {
    if (wishes_.profile.ends_with(".svg")) {
      file_.write(flame_graph(root(), format("scope: {}; ended: {}, status {}", escaped(describe_scope(wishes_)),
                                             ending.cause, ending.status)));
    } else {
      for_each_stack(root(), "", [this](const std::string& stack, uint64_t steps) {
        file_.write(format("{} {}", stack, steps));
        file_.end_line();
      });
    }
    file_.close();
  }

 private:
  std::string frame_name(const Method& method) const override { return escaped(dotted_name(method)); }

  const TraceOptions& wishes_;
  OutputFile file_;
};

}  // namespace

std::unique_ptr<Histogram> make_stack_histogram() { return std::make_unique<StackHistogram>(); }

std::unique_ptr<Analysis> make_profile(const TraceOptions& wishes) { return std::make_unique<CallProfile>(wishes); }

}  // namespace vm

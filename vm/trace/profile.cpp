// --profile
#include <unistd.h>

#include <unordered_map>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "trace/analyses.hpp"
#include "trace/call_tree.hpp"
#include "trace/names.hpp"
#include "trace/per_method.hpp"

namespace vm {
namespace {

// Collapsed stacks grow with the square of the depth, and a runaway recursion would fill the disk.
constexpr uint32_t deepest = 500;

// Callers outside the scope are in the trail whether or not they lead to a step. Returns whether the node is empty.
bool prune(CallTree& node) {
  for (auto callee = node.callees.begin(); callee != node.callees.end();)
    callee = prune(callee->second) ? node.callees.erase(callee) : std::next(callee);
  return node.own_steps == 0 && node.callees.empty();
}

class CallProfile final : public Analysis {
 public:
  explicit CallProfile(const TraceOptions& wishes) : wishes_(wishes), file_(wishes.profile, "profile", STDOUT_FILENO) {}

  uint64_t next_wanted_step() const override { return no_step; }
  void trace(const Step& /*step*/) override {}
  TrailDetail wanted_runs() const override { return TrailDetail::callers; }

  // A frame's place on the Java stack tells which frames have returned since the last run.
  void trace_runs(const Runs& runs) override {
    Stack& stack = stacks_[&runs.thread];
    const LowAddress bottom = low_address(runs.thread.stack_begin());
    if (runs.gate_frame != nullptr && !stack.empty() && stack.front().height != low_address(runs.gate_frame) - bottom)
      stack.clear();
    for (const TrailEntry& entry : runs.entries) {
      const StepRun& run = entry.run();
      const uint32_t height = entry.frame - bottom;
      while (!stack.empty() && stack.back().height > height) stack.pop_back();
      if (stack.empty() || stack.back().height != height || stack.back().method != run.method) push(stack, height, run);
      stack.back().node->own_steps += run.length;
    }
  }

  void finish(const Ending& ending) override {
    prune(root_);
    if (wishes_.profile.ends_with(".svg")) {
      write_flame_graph(
          root_,
          format("scope: {}; ended: {}, status {}", escaped(describe_scope(wishes_)), ending.cause, ending.status),
          file_);
    } else {
      write_collapsed_stacks(root_, file_);
    }
    file_.close();
  }

 private:
  struct Activation {
    uint32_t height;  // On the Java stack.
    uint32_t depth;
    const Method* method;
    CallTree* node;
  };
  using Stack = std::vector<Activation>;

  struct Callee {
    bool is_shown;
    std::string name;
    std::unordered_map<const CallTree*, CallTree*> node_by_caller;
  };

  void push(Stack& stack, uint32_t height, const StepRun& run) {
    if (!stack.empty() && stack.back().height == height) stack.pop_back();
    Activation activation{height, 0, run.method, &root_};
    if (!stack.empty()) activation = {height, stack.back().depth, run.method, stack.back().node};
    descend(activation, *run.method);
    stack.push_back(activation);
  }

  void descend(Activation& activation, const Method& method) {
    Callee& callee = callees_.get(method, [&] {
      const bool has_steps = !method.flags().is_native() && BytecodeTracer::is_in_scope(method);
      return Callee{has_steps || !method.is_hidden(), escaped(dotted_name(method)), {}};
    });
    if (!callee.is_shown || activation.depth > deepest) return;
    if (activation.depth++ == deepest) {
      activation.node = &activation.node->callees["[deeper]"];
      return;
    }
    CallTree*& node = callee.node_by_caller[activation.node];
    if (node == nullptr) node = &activation.node->callees[callee.name];
    activation.node = node;
  }

  const TraceOptions& wishes_;
  OutputFile file_;
  CallTree root_;
  // A new thread may get an old one's stack, all of which its first frame pops.
  std::unordered_map<const Thread*, Stack> stacks_;
  PerMethod<Callee> callees_;
};

void write_stacks_under(const CallTree& node, const std::string& prefix, OutputFile& file) {
  for (const auto& [name, callee] : node.callees) {
    if (callee.own_steps != 0) {
      file.write(format("{}{} {}", prefix, name, callee.own_steps));
      file.end_line();
    }
    write_stacks_under(callee, prefix + name + ';', file);
  }
}

}  // namespace

void write_collapsed_stacks(const CallTree& root, OutputFile& file) { write_stacks_under(root, "", file); }

std::unique_ptr<Analysis> make_profile(const TraceOptions& wishes) { return std::make_unique<CallProfile>(wishes); }

}  // namespace vm

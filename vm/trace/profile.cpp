// --profile
#include <unistd.h>

#include <unordered_map>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "trace/analyses.hpp"
#include "trace/call_tree.hpp"
#include "trace/frame_values.hpp"
#include "trace/names.hpp"
#include "trace/per_method.hpp"

namespace vm {
namespace {

// Collapsed stacks grow with the square of the depth, and a runaway recursion would fill the disk.
constexpr uint32_t deepest = 500;

class CallProfile final : public Analysis {
 public:
  explicit CallProfile(const TraceOptions& wishes) : wishes_(wishes), file_(wishes.profile, "profile", STDOUT_FILENO) {}

  void trace(const Step& step) override {
    if (step.thread >= stacks_.size()) stacks_.resize(step.thread + 1);
    Stack& stack = stacks_[step.thread];
    // At bci 0, a frame in the same place may be a new call, from another caller.
    if (step.bci == 0 || !pop_to(stack, step.frame)) push_new_frames(stack);
    stack.back().node->own_steps++;
  }

  void finish(const Ending& ending) override {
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
  // A frame that has taken a step.
  struct Activation {
    const Slot* slots;
    const Method* method;
    CallTree* node;
    uint32_t depth;
  };
  using Stack = std::vector<Activation>;

  struct Callee {
    std::string name;
    std::unordered_map<const CallTree*, CallTree*> node_by_caller;
  };

  static bool pop_to(Stack& stack, const Frame& frame) {
    while (!stack.empty() && stack.back().slots > frame.slots) stack.pop_back();
    return !stack.empty() && stack.back().slots == frame.slots && stack.back().method == frame.method;
  }

  // Walks only as far as the nearest caller that has taken a step, whose stack is known.
  void push_new_frames(Stack& stack) {
    const Slot* const outermost = BytecodeTracer::gate_frame();
    FrameIterator frame;
    const Frame top = *frame;
    unseen_.assign(1, top.method);
    for (frame.next();; frame.next()) {
      if (frame.done() || frame->slots < outermost) {
        stack.clear();
        break;
      }
      if (has_values(*frame) && pop_to(stack, *frame)) break;
      if (!frame->method->is_hidden()) unseen_.push_back(frame->method);
    }
    Activation top_activation{top.slots, top.method, &root_, 0};
    if (!stack.empty()) top_activation = {top.slots, top.method, stack.back().node, stack.back().depth};
    for (auto method = unseen_.rbegin(); method != unseen_.rend(); ++method) descend(top_activation, **method);
    stack.push_back(top_activation);
  }

  void descend(Activation& activation, const Method& method) {
    if (activation.depth > deepest) return;
    if (activation.depth++ == deepest) {
      activation.node = &activation.node->callees["[deeper]"];
      return;
    }
    Callee& callee = callees_.get(method, [&] { return Callee{escaped(dotted_name(method)), {}}; });
    CallTree*& node = callee.node_by_caller[activation.node];
    if (node == nullptr) node = &activation.node->callees[callee.name];
    activation.node = node;
  }

  const TraceOptions& wishes_;
  OutputFile file_;
  CallTree root_;
  std::vector<Stack> stacks_;  // By thread.
  PerMethod<Callee> callees_;
  std::vector<const Method*> unseen_;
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

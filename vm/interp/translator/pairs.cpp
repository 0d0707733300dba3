// Superinstructions from the profile. An instruction that a dispatch leads to gets a codelet that does its likeliest
// successor too. The second keeps its words, so whatever else leads to it finds a whole instruction.
#include <optional>
#include <vector>

#include "base/settings/techniques.hpp"
#include "interp/translator/tuning_passes.hpp"

namespace vm {
namespace {

bool can_be_paired(const Operation& operation) { return !operation.resolver && operation.id != Quick::count_block; }

class Pairer {
 public:
  explicit Pairer(const BlockGraph& graph) : graph_(graph) {
    for (const BlockGraph::Node& node : graph.nodes) {
      starts_.push_back(steps_.size());
      for (const Operation& operation : node.block.operations) steps_.push_back({node.block, operation});
    }
  }

  void run() {
    for (const BlockGraph::Node& node : graph_.nodes) {
      if (node.block.has_label) dispatch_to(starts_[node.block.number]);
    }
    while (!unpaired_.empty()) {
      const size_t first = unpaired_.back();
      unpaired_.pop_back();
      pair(first);
    }
  }

 private:
  struct Step {
    const Block& block;
    const Operation& operation;
  };

  size_t next_of(size_t index) const {
    return index + (steps_[index].operation.plan->tuning().skips_load_pins ? 2 : 1);
  }

  size_t target_of(size_t index, BlockId target) const {
    const Block& to = graph_[target];
    return starts_[to.number] + (skips_load_pins(steps_[index].block, steps_[index].operation, to) ? 1 : 0);
  }

  void dispatch_to(size_t index) {
    if (!std::exchange(steps_[index].operation.plan->is_dispatched, true)) unpaired_.push_back(index);
  }

  // All but the one that `pairing` names.
  void dispatch_to_successors(size_t index, Pairing pairing) {
    const Operation& operation = steps_[index].operation;
    const Template& row = template_of(operation.id);
    if (operation.retry) dispatch_to(starts_[graph_[*operation.retry].number]);
    if (pairing != Pairing::target)
      for_each_target(graph_.program, operation, [&](BlockId target) { dispatch_to(target_of(index, target)); });
    if (row.has(Template::transfers) || operation.result.form == Form::returned) return;
    if (pairing != Pairing::next) dispatch_to(next_of(index));
    // A slow path may return there.
    if (row.has(Template::calls) && !operation.retry) dispatch_to(index + 1);
  }

  Pairing likeliest_way(const Step& step) const {
    const Operation& operation = step.operation;
    if (!uses(Technique::paired_codelets) || !is_hot(step.block) || !can_be_paired(operation)) return Pairing::none;
    if (operation.switch_table || operation.result.form == Form::returned) return Pairing::none;
    if (operation.target && !operation.plan->tuning().expects_next) return Pairing::target;
    return traits_of(operation.id).goes_on ? Pairing::next : Pairing::none;
  }

  void pair(size_t index) {
    const Operation& first = steps_[index].operation;
    Pairing pairing = likeliest_way(steps_[index]);
    if (pairing != Pairing::none) {
      const size_t second = pairing == Pairing::next ? next_of(index) : target_of(index, *first.target);
      if (can_be_paired(steps_[second].operation)) {
        first.plan->codelet.second = steps_[second].operation.plan->codelet.first;
        dispatch_to_successors(second, Pairing::none);
      } else {
        pairing = Pairing::none;
      }
    }
    first.plan->codelet.pairing = pairing;
    dispatch_to_successors(index, pairing);
  }

  const BlockGraph& graph_;
  std::vector<Step> steps_;     // In the stream's order.
  std::vector<size_t> starts_;  // Of each block.
  std::vector<size_t> unpaired_;
};

}  // namespace

void pair_codelets(const BlockGraph& graph) { Pairer(graph).run(); }

}  // namespace vm

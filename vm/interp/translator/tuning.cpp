// Decides what each instruction of a hot method's stream may leave out.
#include <algorithm>

#include "base/settings/techniques.hpp"
#include "interp/translator/translator.hpp"
#include "interp/translator/tuning_passes.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

// The later passes then see every dispatch as an operation.
void add_jumps(Program& program) {
  for (auto entry = program.blocks.begin(); entry != program.blocks.end();) {
    Block& block = entry++->second;
    if (!block.next || (entry != program.blocks.end() && entry->first == block.next)) continue;
    Operation& jump = block.operations.emplace_back();
    jump.id = Bytecode::goto_;
    jump.target = std::exchange(block.next, std::nullopt);
  }
}

// Every cycle has a backward branch to a label, so no other branch needs to poll. One that is not hot does all the
// same, to keep its ordinary codelet.
void choose_polls(const BlockGraph& graph) {
  for (const auto& [id, block, predecessors] : graph.nodes)
    block.has_label = block.is_entry || (!block.operations.empty() && block.operations[0].id == Quick::count_block);
  for (const BlockGraph::Node& node : graph.nodes) {
    for (const Operation& operation : node.block.operations) {
      bool polls = !is_hot(node.block);
      for_each_target(graph.program, operation, [&](BlockId target) { polls |= target <= node.id; });
      for_each_target(graph.program, operation, [&](BlockId target) { polls &= target.part == 0; });
      if (operation.target && !polls) operation.plan->tuning().poll = Poll::never;
      if (polls) for_each_target(graph.program, operation, [&](BlockId target) { graph[target].has_label = true; });
    }
  }
}

// The profile counts blocks and not edges. The rarer successor is the likelier to have no other way in.
bool is_seldom_taken(const BlockGraph& graph, const Block& block, const Operation& branch) {
  const Operation& last = block.operations.back();
  const uint64_t if_not = graph[&last == &branch ? *block.next : *last.target].runs;
  const uint64_t if_taken = graph[*branch.target].runs;
  return if_taken <= if_not ? 2 * if_taken < block.runs : 2 * if_not > block.runs;
}

int8_t implied_word(const Operand& operand) {
  const auto word = static_cast<int32_t>(operand.value);
  if (operand.form == Form::field) return word == Object::length_offset ? static_cast<int8_t>(word) : 0;
  const bool is_step = operand.form == Form::sum || operand.form == Form::incremented;
  return is_step && (word == 1 || word == -1) ? static_cast<int8_t>(word) : 0;
}

// Reading the distance from the stream chains each call to the last return. It is rounded so that few codelets serve.
uint16_t detail_of_call(const Code& caller) {
  constexpr size_t unit = 32;
  constexpr size_t longest = 192;
  const size_t distance = align_up(frame_offset(frame_slots_of(caller) + Frame::link_slots), unit);
  return distance <= longest ? static_cast<uint16_t>(distance) : 0;
}

void specialise(const BlockGraph& graph, const Block& block, const Operation& operation) {
  Tuning& tuning = operation.plan->tuning();
  for (size_t i = 0; i < max_operands; i++) tuning.operands[i].implied = implied_word(operation.operands[i]);
  tuning.result.implied = implied_word(operation.result);
  if (is_increment(operation)) {
    const auto amount = static_cast<uint32_t>(operation.words.as<layout::Increment>().amount);
    tuning.operands[0].implied = implied_word({.form = Form::incremented, .value = amount});
  }
  if (operation.target && !template_of(operation.id).has(Template::transfers))
    tuning.expects_next = is_seldom_taken(graph, block, operation);
  if (operation.id == Bytecode::bastore && operation.operands[2].form == Form::immediate &&
      operation.operands[2].value <= 1)
    tuning.detail = fits_boolean;
  if (operation.id.is_call() && uses(Technique::frame_sizes))
    tuning.detail = detail_of_call(graph.program.method.code());
}

// An inlined method and the call that stands in for it both end with the result in the top-of-stack register.
void cache_across_parts(const BlockGraph& graph, const BlockGraph::Node& node) {
  const auto first = node.block.operations.begin() + (starts_with_load_pins(node.block) ? 1 : 0);
  if (node.id.part == 0 || first == node.block.operations.end()) return;
  std::optional<size_t> cached;
  for (const uint32_t number : node.predecessors) {
    const Operations& before = graph.nodes[number].block.operations;
    auto last = before.rbegin();
    if (last != before.rend() && last->id == Bytecode::goto_) ++last;
    if (last == before.rend() ||
        std::ranges::any_of(before, [&](const Operation& each) { return each.retry == node.id; }))
      return;
    const std::optional<size_t> operand = cached_operand(*last, *first, true);
    if (!operand || (cached && cached != operand)) return;
    cached = operand;
  }
  if (cached) first->plan->cached_operand = static_cast<uint8_t>(*cached);
}

// A folded read finds its object or its index in the top-of-stack register, if the last operation has just put that in
// its slot. An operand past the second is read too late for that, unless there is no result to take the register.
void forward_into_reads(const Operation& previous, const Operation& operation, const Variant& variant) {
  const Operand& value = previous.result;
  if (value.form != Form::slot || (value.type != BasicType::int_ && value.type != BasicType::reference) ||
      operation.resolver || changes_its_slot(variant.operands[0]) ||
      std::ranges::count(variant.operands, Form::tos) != 0) {
    return;
  }
  for (size_t i = 0; i < (variant.result == Form::none ? max_operands : 2); i++) {
    const Operand& operand = operation.operands[i];
    Access& access = operation.plan->tuning().operands[i];
    if (operand.reads_heap() && operand.slot == value.slot && access.pin == 0) access.pin = pin_of_tos;
    if (operand.form == Form::element && operand.value == value.slot && access.second_pin == 0)
      access.second_pin = pin_of_tos;
  }
}

// A pin that is not read must not make one more codelet.
void choose_variants(const Block& block, TranslationMode mode) {
  for_each_variant(block.operations, mode, [&](const Operation& operation, const Variant& variant) {
    if (is_hot(block) && &operation != block.operations.data() && uses(Technique::cached_results))
      forward_into_reads((&operation)[-1], operation, variant);
    TunedVariant& tuned = operation.plan->codelet.first;
    tuned.id = operation.id;
    tuned.number = static_cast<uint16_t>(template_of(operation.id).forms.number_of(variant));
    tuned.tuning.retries = operation.retry.has_value();
    for (size_t i = 0; i < max_operands; i++) {
      if (variant.operands[i] == Form::tos) tuned.tuning.operands[i].pin = 0;
    }
    if (variant.result == Form::tos) tuned.tuning.result.pin = 0;
  });
}

}  // namespace

BlockGraph::BlockGraph(Program& translated) : program(translated) {
  nodes.reserve(program.blocks.size());
  for (auto& [id, block] : program.blocks) {
    block.number = static_cast<uint32_t>(nodes.size());
    nodes.push_back({id, block, {}});
  }
  for (const Node& node : nodes) {
    for_each_successor(program, node.block, [&](BlockId successor) {
      std::vector<uint32_t>& others = nodes[(*this)[successor].number].predecessors;
      if (others.empty() || others.back() != node.block.number) others.push_back(node.block.number);
    });
  }
}

Plan* new_plan(Program& program) { return new (program.arena->allocate(sizeof(Plan), alignof(Plan))) Plan(); }

void tune(Program& program) {
  add_jumps(program);
  const BlockGraph graph(program);
  for (const BlockGraph::Node& node : graph.nodes) {
    for (Operation& operation : node.block.operations) {
      operation.plan = new_plan(program);
      if (is_hot(node.block) && !operation.resolver) specialise(graph, node.block, operation);
    }
  }
  choose_polls(graph);
  if (uses(Technique::known_objects)) remove_null_checks(graph);
  if (uses(Technique::pinned_locals)) pin_locals(graph);
  for (const BlockGraph::Node& node : graph.nodes) {
    cache_across_parts(graph, node);
    choose_variants(node.block, program.mode);
  }
  pair_codelets(graph);
}

}  // namespace vm

// Chooses the loops that keep slots in registers, and those slots. A block that calls is left out of its loop's pins.
// Each way in from outside meets a load_pins, which the ways from inside pass over.
#include <algorithm>
#include <array>
#include <map>

#include "base/settings/techniques.hpp"
#include "interp/translator/translator.hpp"
#include "interp/translator/tuning_passes.hpp"

namespace vm {
namespace {

// What pins save and cost, in halves of a load. Reading a slot that the loop writes also waits for the store.
constexpr int64_t read_gain = 4;
constexpr int64_t forwarded_read_gain = 6;
constexpr int64_t write_cost = 1;
constexpr int64_t load_cost = 6;
constexpr int64_t entry_cost = 12;

// A pin serves one of these. A narrow one is zero-extended, though its slot need not be.
enum class Width : uint8_t { narrow, wide, floating, unknown };

Width width_of(BasicType type) {
  if (type == BasicType::void_) return Width::unknown;
  return is_floating(type) ? Width::floating : type == BasicType::long_ ? Width::wide : Width::narrow;
}

struct SlotUse {
  uint32_t slot;
  Width width;
  bool reads;
  bool writes;
  uint8_t& pin;
};

template <typename Visit>
void for_each_slot_use(const Operation& operation, const Variant& variant, Visit visit) {
  Tuning& tuning = operation.plan->tuning();
  const auto visit_operand = [&](const Operand& operand, Form form, Access& access, bool is_result) {
    if (!operand.has_slot() || form == Form::tos) return;
    const bool is_written = is_result && form == Form::slot;
    // load_bits does not know its result's type.
    const Width width = operation.id == Quick::load_bits ? Width::unknown
                        : form == Form::slot             ? width_of(operand.type)
                                                         : Width::narrow;
    visit(SlotUse{operand.slot, width, !is_written, is_written || changes_its_slot(form), access.pin});
    if (operand.has_second_slot())
      visit(SlotUse{static_cast<uint32_t>(operand.value), Width::narrow, true, false, access.second_pin});
  };
  for (size_t i = 0; i < max_operands; i++)
    visit_operand(operation.operands[i], variant.operands[i], tuning.operands[i], false);
  visit_operand(operation.result, variant.result, tuning.result, true);
  if (is_increment(operation)) {
    const uint32_t local = operation.words.as<layout::Increment>().local / uint32_t{sizeof(Slot)};
    visit(SlotUse{local, Width::narrow, true, true, tuning.operands[0].pin});
  }
}

// A shuffle writes slots that only its generator knows.
bool spoils_pins(const Operation& operation) {
  const Traits& traits = traits_of(operation.id);
  const bool shuffles = operation.id.is_bytecode() && info(operation.id.bytecode()).kind == BytecodeKind::shuffle;
  return operation.resolver || operation.id == Quick::count_block || shuffles || traits.spared_pins() == 0 ||
         operation.id == Bytecode::jsr || operation.id == Bytecode::jsr_w ||
         (template_of(operation.id).has(Template::calls) && !traits.is_shortcut);
}

int64_t weight_of(const Block& block) { return int64_t{block.runs} + 1; }

struct PinnedSlot {
  uint32_t slot;
  Width width;
  int64_t gain;
  uint8_t pin = 0;
};

struct Loop {
  bool has(uint32_t block) const { return std::ranges::binary_search(blocks, block); }

  std::vector<uint32_t> blocks;  // Their numbers, in order.
  std::vector<PinnedSlot> slots;
  std::vector<BlockId> targets;
  uint8_t first_target_pin = 0;
  int64_t gain = 0;
};

// The blocks after the header that can reach a backward branch to it. Such a loop may have other ways in.
Loop loop_at(const BlockGraph& graph, uint32_t header) {
  std::vector<bool> is_found(graph.nodes.size());
  std::vector<uint32_t> found{header};
  for (size_t i = 0; i < found.size(); i++) {
    for (const uint32_t before : graph.nodes[found[i]].predecessors) {
      if (before <= header || is_found[before]) continue;
      is_found[before] = true;
      found.push_back(before);
    }
  }
  std::erase_if(
      found, [&](uint32_t number) { return std::ranges::any_of(graph.nodes[number].block.operations, spoils_pins); });
  std::ranges::sort(found);
  return {found, {}, {}};
}

int64_t count_entries(const BlockGraph& graph, const Loop& loop) {
  int64_t entries = 0;
  for (const uint32_t number : loop.blocks) {
    const BlockGraph::Node& node = graph.nodes[number];
    int64_t from_outside = number == 0 ? 1 : 0;
    for (const uint32_t before : node.predecessors)
      from_outside += loop.has(before) ? 0 : weight_of(graph.nodes[before].block);
    entries += std::min(from_outside, weight_of(node.block));
  }
  return entries;
}

// What a loop does with one slot, by Width.
struct Usage {
  std::array<int64_t, 4> reads{};
  std::array<int64_t, 4> writes{};
};

// Every write must keep the pin up to date, so all must have its width. A read of another width uses the frame.
PinnedSlot appraise(uint32_t slot, const Usage& usage, int64_t entries) {
  const auto width = static_cast<size_t>(std::ranges::max_element(usage.reads) - usage.reads.begin());
  const bool has_other_writes = std::ranges::count(usage.writes, 0) < (usage.writes[width] != 0 ? 3 : 4);
  if (has_other_writes || static_cast<Width>(width) == Width::unknown || frame_offset(slot) > UINT16_MAX)
    return {slot, Width::unknown, 0};
  return {slot, static_cast<Width>(width),
          usage.reads[width] * (usage.writes[width] != 0 ? forwarded_read_gain : read_gain) -
              usage.writes[width] * write_cost - entries * load_cost};
}

void choose_slots(const BlockGraph& graph, Loop& loop) {
  std::map<uint32_t, Usage> usages;
  uint8_t spared = integer_pins;
  for (const uint32_t number : loop.blocks) {
    const Block& block = graph.nodes[number].block;
    for_each_variant(block.operations, graph.program.mode, [&](const Operation& operation, const Variant& variant) {
      spared = std::min(spared, traits_of(operation.id).spared_pins());
      for_each_slot_use(operation, variant, [&](SlotUse use) {
        if (use.reads) usages[use.slot].reads[static_cast<size_t>(use.width)] += weight_of(block);
        if (use.writes) usages[use.slot].writes[static_cast<size_t>(use.width)] += weight_of(block);
      });
    });
  }
  const int64_t entries = count_entries(graph, loop);
  std::vector<PinnedSlot> candidates;
  for (const auto& [slot, usage] : usages) candidates.push_back(appraise(slot, usage, entries));
  std::ranges::stable_sort(candidates, std::greater(), &PinnedSlot::gain);

  uint8_t integers = 0;
  uint8_t floats = 0;
  loop.gain = -entries * entry_cost;
  for (PinnedSlot candidate : candidates) {
    const bool is_float = candidate.width == Width::floating;
    if (candidate.gain <= 0 || (is_float ? floats == floating_pins - 1 : integers == spared)) continue;
    candidate.pin = is_float ? integer_pins + ++floats : ++integers;
    loop.slots.push_back(candidate);
    loop.gain += candidate.gain;
  }
  loop.first_target_pin = integer_pins + floats + 1;
}

// The busiest of the loop's own blocks that are the target of a backward branch.
void choose_targets(const BlockGraph& graph, Loop& loop) {
  for (const uint32_t number : loop.blocks) {
    const BlockGraph::Node& node = graph.nodes[number];
    const auto loops_back = [&](uint32_t before) { return before >= number && loop.has(before); };
    if (is_hot(node.block) && std::ranges::any_of(node.predecessors, loops_back)) loop.targets.push_back(node.id);
  }
  std::ranges::stable_sort(loop.targets, std::greater(), [&](BlockId id) { return graph[id].runs; });
  const size_t room = std::min<size_t>(pinned_targets, integer_pins + floating_pins + 1 - loop.first_target_pin);
  while (loop.targets.size() > room) loop.targets.pop_back();
}

// Inner loops come first. An outer one takes their place if it gains more than they do together.
std::vector<Loop> choose_loops(const BlockGraph& graph) {
  constexpr size_t most_blocks_visited = 20'000;
  std::vector<Loop> chosen;
  size_t visited = 0;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend() && visited < most_blocks_visited; ++node) {
    const uint32_t header = node->block.number;
    if (node->id.part != 0 || !is_hot(node->block) || node->predecessors.empty() || node->predecessors.back() < header)
      continue;
    Loop loop = loop_at(graph, header);
    visited += graph.nodes.size() - header;
    choose_slots(graph, loop);
    const auto overlaps = [&](const Loop& other) {
      return std::ranges::any_of(other.blocks, [&](uint32_t block) { return loop.has(block); });
    };
    int64_t lost = 0;
    for (const Loop& other : chosen) lost += overlaps(other) ? other.gain : 0;
    if (loop.gain <= lost) continue;
    std::erase_if(chosen, overlaps);
    if (uses(Technique::pinned_targets)) choose_targets(graph, loop);
    chosen.push_back(std::move(loop));
  }
  return chosen;
}

Operation load_pins_of(Program& program, const Loop& loop) {
  Operation operation;
  operation.id = Quick::load_pins;
  operation.plan = new_plan(program);
  Tuning& tuning = operation.plan->tuning();
  layout::Pins words{};
  for (const auto& [slot, width, gain, pin] : loop.slots) {
    words.offsets.at(pin - 1) = static_cast<uint16_t>(frame_offset(slot));
    if (width == Width::floating) tuning.detail += loads_a_floating_pin;
    if (width != Width::floating) tuning.detail |= loads_integer_pin(pin - 1);
    if (width == Width::wide) tuning.detail |= loads_wide_pin(pin - 1);
  }
  tuning.target_pin = static_cast<uint8_t>(loop.first_target_pin + loop.targets.size() - 1);
  operation.words = words;
  return operation;
}

// A shortcut's slow path is a call, which returns to the next instruction.
void add_loads(const BlockGraph& graph, const Loop& loop, const BlockGraph::Node& node) {
  Operations& operations = node.block.operations;
  for (auto each = operations.begin(); each != operations.end(); ++each) {
    if (traits_of(each->id).is_shortcut && !each->retry)
      each = operations.insert(each + 1, load_pins_of(graph.program, loop));
  }
  if (node.block.has_label ||
      !std::ranges::all_of(node.predecessors, [&](uint32_t before) { return loop.has(before); }))
    operations.insert(operations.begin(), load_pins_of(graph.program, loop));
}

void use_pins(const BlockGraph& graph, const Loop& loop, const Block& block) {
  for (const Operation& operation : block.operations) {
    // As if nothing were cached, since that is not settled yet.
    Variant variant{.result = operation.result.form};
    std::ranges::transform(operation.operands, variant.operands.begin(), &Operand::form);
    for_each_slot_use(operation, variant, [&](SlotUse use) {
      const auto pinned = std::ranges::find(loop.slots, use.slot, &PinnedSlot::slot);
      if (pinned != loop.slots.end() && pinned->width == use.width) use.pin = pinned->pin;
    });
    Tuning& tuning = operation.plan->tuning();
    tuning.keeps_pins = true;
    const bool is_last = &operation == &block.operations.back();
    const Block* next = is_last && block.next ? &graph[*block.next] : nullptr;
    tuning.skips_load_pins = next != nullptr ? next->pinned_loop == block.pinned_loop && starts_with_load_pins(*next)
                                             : !is_last && (&operation)[1].id == Quick::load_pins;
    if (operation.target && tuning.poll == Poll::at_target &&
        skips_load_pins(block, operation, graph[*operation.target]))
      tuning.poll = Poll::before_target;
    const auto pinned = std::ranges::find(loop.targets, operation.target);
    if (pinned != loop.targets.end() && !operation.switch_table)
      tuning.target_pin = static_cast<uint8_t>(loop.first_target_pin + (pinned - loop.targets.begin()));
  }
}

}  // namespace

void pin_locals(const BlockGraph& graph) {
  uint16_t number = 0;
  for (const Loop& loop : choose_loops(graph)) {
    number++;
    graph.program.pinned_targets.push_back(loop.targets);
    for (const uint32_t block : loop.blocks) {
      graph.nodes[block].block.pinned_loop = number;
      add_loads(graph, loop, graph.nodes[block]);
    }
    for (const uint32_t block : loop.blocks) use_pins(graph, loop, graph.nodes[block].block);
  }
}

}  // namespace vm

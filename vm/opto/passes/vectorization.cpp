// Vectorisation. A straight loop that works element by element, or folds integers into a total, gets a leading loop
// whose body is one vector_loop node. That node runs a stretch of rounds with no poll, several at a time.
//
// Each step is done for all lanes before the next. That changes the order of two accesses only if they are to the same
// array and less than a vector apart. Where that may be so, a test before the loop leaves all rounds to the old loop.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/settings/techniques.hpp"
#include "opto/compiler.hpp"
#include "opto/graph/leading_loop.hpp"
#include "opto/graph/vector_program.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

constexpr int64_t longest_stretch = 1 << 15;  // In rounds. It bounds the time between two polls.
constexpr size_t most_steps = 100;
constexpr size_t most_hazards = 8;

struct NotVectorizable {};

// A phi to which each round adds something, by one associative operation.
struct Total {
  Node* phi;
  Op op;
  std::vector<std::pair<Node*, bool>> parts;  // True for one that is subtracted.
};

// Translates a round into steps.
class VectorBuilder {
 public:
  // With a `narrow` type, every int is computed in lanes of that width.
  VectorBuilder(LoopView& loop, std::optional<BasicType> narrow, int64_t direction)
      : loop_(loop), narrow_(narrow), direction_(direction) {}

  void add_accesses(const StraightLoop& shape) {
    add_loads_after(loop_.header->poll());
    for (Node* node : shape.body) {
      if (node->op == Op::store) {
        const auto& store = node->as<AccessNode>();
        const uint8_t value = step_for(store.stored_value());
        add_access(store, {.op = Op::store, .type = steps[value].type, .inputs = {value, none, none, none}});
      }
      add_loads_after(node);
    }
  }

  void add_total(const Total& total) {
    const BasicType type = total.phi->kind();
    uint8_t all = none;
    for (const auto& [part, is_subtracted] : total.parts) {
      uint8_t next = step_for(part);
      if (is_subtracted) next = add(Op::negate, type, next);
      all = all == none ? next : add(total.op, type, all, next);
    }
    reduction = {total.op, type, all};
  }

  // Parameters go first, since they are outside the loop.
  bool finish(const VectorUnit& unit) {
    std::vector<uint8_t> place(steps.size());
    std::vector<VectorStep> ordered;
    for (const bool wants_parameters : {true, false}) {
      for (size_t i = 0; i < steps.size(); i++) {
        if ((steps[i].op == Op::parameter) != wants_parameters) continue;
        place[i] = static_cast<uint8_t>(ordered.size());
        for (uint8_t& input : ordered.emplace_back(steps[i]).inputs) input = input != none ? place[input] : none;
      }
    }
    steps = std::move(ordered);
    if (reduction) reduction->input = place[reduction->input];
    return streams.size() <= unit.streams && assign_vector_registers(steps, reduction, unit.registers);
  }

  struct Access {
    const AccessNode* node;
    Induction index;
  };

  std::vector<VectorStep> steps;
  std::vector<VectorStream> streams;
  std::optional<VectorReduction> reduction;
  std::vector<Node*> operands{nullptr};  // Values of the old loop. The first is for the number of rounds.
  std::vector<Access> accesses;          // In order.
  uint32_t widest = 1;                   // In bytes.

 private:
  static constexpr uint8_t none = VectorStep::none;

  static void require(bool condition) {
    if (!condition) throw NotVectorizable{};
  }

  BasicType lane_type(BasicType kind) const {
    require(kind != BasicType::reference && (!narrow_ || kind == BasicType::int_));
    return narrow_.value_or(kind);
  }

  uint8_t add(const VectorStep& step) {
    require(steps.size() < most_steps);
    widest = std::max<uint32_t>(widest, size_of(step.type));
    steps.push_back(step);
    return static_cast<uint8_t>(steps.size() - 1);
  }

  uint8_t add(Op op, BasicType type, uint8_t left, uint8_t right = none) {
    return add({.op = op, .type = type, .from = steps[left].type, .inputs = {left, right, none, none}});
  }

  uint8_t operand_for(Node* value) {
    const auto known = std::ranges::find(operands, value);
    if (known != operands.end()) return static_cast<uint8_t>(known - operands.begin());
    operands.push_back(value);
    return static_cast<uint8_t>(operands.size() - 1);
  }

  uint8_t broadcast(Node* value) {
    return add({.op = Op::parameter, .type = lane_type(value->kind()), .source = operand_for(value)});
  }

  // A load must be done before the next store, even if its value is used later.
  void add_loads_after(const Node* control) {
    if (!has_later_store(control)) return;
    std::vector<Node*> loads;
    for (const Edge& use : control->uses()) {
      if (use.user->op == Op::load && use.index() == Node::control_index && !loop_.is_invariant(use.user))
        loads.push_back(use.user);
    }
    std::ranges::sort(loads, {}, &Node::id);
    for (Node* load : loads) step_for(load);
  }

  bool has_later_store(const Node* control) const {
    for (const Node* node = loop_.header->input(LoopNode::back_edge_index); node != control; node = node->control()) {
      if (node->op == Op::store) return true;
    }
    return false;
  }

  uint8_t add_access(const AccessNode& access, VectorStep step) {
    const BasicType element = access.stored_type;
    require(element_type_of(access.alias) != BasicType::void_ && element != BasicType::reference &&
            access.offset == Object::elements_offset && loop_.is_invariant(access.base()) &&
            (!narrow_ || size_of(element) == size_of(*narrow_)));
    const std::optional<Induction> index = loop_.induction_of(access.index());
    require(index && (index->step == direction_ || (index->step == 0 && access.op == Op::load)));
    accesses.push_back({&access, *index});
    const VectorStream stream{operand_for(access.base()), operand_for(access.index()), element};
    const auto known = std::ranges::find_if(streams, [&](VectorStream each) {
      return each.array == stream.array && each.element == element && each.first_index == stream.first_index;
    });
    step.source = static_cast<uint8_t>(known - streams.begin());
    if (known == streams.end()) streams.push_back(stream);
    step.from = element;
    if (index->step == 0) step.op = Op::ordered_load;
    return add(step);
  }

  uint8_t step_for(Node* value) {
    if (const auto known = steps_by_node_.find(value); known != steps_by_node_.end()) return known->second;
    const uint8_t step = loop_.is_invariant(value) ? broadcast(value) : translate(*value);
    return steps_by_node_[value] = step;
  }

  uint8_t translate(Node& node) {
    const BasicType type = lane_type(node.kind());
    switch (node.op) {
      case Op::cast: return step_for(node.operand(0));
      case Op::load: return add_access(node.as<AccessNode>(), {.op = Op::load, .type = type});
      case Op::phi: return translate_induction(node);
      case Op::convert: return translate_conversion(node.as<ConvertNode>());
      case Op::negate: return add(node.op, type, step_for(node.left()));
      case Op::mul: require(narrow_ != BasicType::byte); [[fallthrough]];
      case Op::add:
      case Op::sub:
      case Op::and_:
      case Op::or_:
      case Op::xor_: return translate_binary(node);
      default: break;
    }
    // The low bits of the others depend on the high ones.
    require(!narrow_);
    switch (node.op) {
      case Op::div: require(is_floating(type)); [[fallthrough]];
      case Op::min:
      case Op::max: return translate_binary(node);
      case Op::absolute:
      case Op::square_root:
      case Op::reinterpret: return add(node.op, type, step_for(node.left()));
      case Op::shl:
      case Op::shr:
      case Op::ushr: return shift(node.op, node, node.right());
      case Op::rotate_left: {
        const uint8_t high = shift(Op::shl, node, node.right());
        Node* rest = loop_.values.value(Op::negate, BasicType::int_, {node.right()});
        return add(Op::or_, type, high, shift(Op::ushr, node, rest));
      }
      case Op::fused_multiply_add: {
        VectorStep step{.op = node.op, .type = type};
        for (size_t i = 0; i < node.operand_count(); i++) step.inputs[i] = step_for(node.operand(i));
        return add(step);
      }
      case Op::select: return translate_select(node.as<SelectNode>());
      default: throw NotVectorizable{};
    }
  }

  uint8_t translate_binary(const Node& node) {
    const uint8_t left = step_for(node.left());
    return add(node.op, steps[left].type, left, step_for(node.right()));
  }

  uint8_t translate_induction(Node& phi) {
    Node* step = loop_.is_own_phi(&phi) && phi.kind() == BasicType::int_ ? loop_.step_of(&phi) : nullptr;
    require(step != nullptr && !narrow_);
    uint8_t added = add({.op = Op::phi, .type = BasicType::int_});
    if (!step->type.is(1)) added = add(Op::mul, BasicType::int_, added, step_for(step));
    return add(Op::add, BasicType::int_, added, broadcast(&phi));
  }

  // A step takes its count as it is, and in lanes of the value's type.
  uint8_t shift(Op op, const Node& node, Node* count) {
    ValueNumbering& values = loop_.values;
    Node* masked = values.binary(Op::and_, count, values.integer(size_of(node.kind()) * 8 - 1));
    if (node.kind() == BasicType::long_) masked = values.convert(BasicType::long_, masked);
    const uint8_t value = step_for(node.left());
    return add(op, node.kind(), value, step_for(masked));
  }

  // Those between long and floating are left out, since few machines have them.
  uint8_t translate_conversion(const ConvertNode& node) {
    const BasicType from = node.left()->kind();
    if (narrow_) {
      require(from == BasicType::int_ && size_of(node.to) >= size_of(*narrow_));
      return step_for(node.left());
    }
    require(is_floating(from) == is_floating(node.to) || (from != BasicType::long_ && node.to != BasicType::long_));
    const uint8_t value = step_for(node.left());
    if (size_of(node.to) >= 4) return add(Op::convert, node.to, value);
    // To narrow an int is to drop its high bits.
    Node* dropped = loop_.values.integer(32 - 8 * size_of(node.to));
    const uint8_t raised = add(Op::shl, BasicType::int_, value, step_for(dropped));
    return add(node.to == BasicType::char_ ? Op::ushr : Op::shr, BasicType::int_, raised, step_for(dropped));
  }

  uint8_t translate_select(const SelectNode& node) {
    require(node.left()->kind() == node.kind() && node.condition <= Condition::less_equal);
    VectorStep step{.op = Op::select, .type = node.kind(), .from = node.kind(), .condition = node.condition};
    for (size_t i = 0; i < step.inputs.size(); i++) step.inputs[i] = step_for(node.operand(i));
    return add(step);
  }

  LoopView& loop_;
  const std::optional<BasicType> narrow_;
  const int64_t direction_;  // The step of each index.
  std::unordered_map<const Node*, uint8_t> steps_by_node_;
};

class Vectorizer {
 public:
  Vectorizer(LoopView& loop, const StraightLoop& shape, const VectorUnit& unit)
      : loop_(loop), values_(loop.values), shape_(shape), unit_(unit) {}

  void run() {
    if (std::abs(shape_.counter.step) != 1 || !classify() || !translate()) return;
    Node* allowed = nullptr;
    if (!test_hazards(programs_.back(), allowed)) return;
    LeadingLoop leader(loop_, shape_, lanes_, allowed);
    Node* rounds = rounds_of_stretch(leader);
    Node* io = leader.current(loop_.header->poll()->io());
    Node* memory = leader.current(loop_.header->poll()->memory());
    std::vector<Node*> results;
    for (const VectorBuilder& program : programs_) {
      leader.control = results.emplace_back(make_node(program, leader, rounds, {leader.control, io, memory}));
      if (first_store_ != nullptr) memory = leader.control;
    }
    std::vector<Node*> next;
    for (Node* phi : leader.old_phis) next.push_back(value_after_stretch(phi, leader, rounds, results));
    leader.start_round(next);
    leader.close();
    if (allowed == nullptr && loop_.never_overflows(shape_.counter)) loop_.header->most_rounds = lanes_;
  }

 private:
  // Each phi must be a state of memory, an induction variable or a total.
  bool classify() {
    for (const Node* node : shape_.body) {
      if (node->op == Op::store && first_store_ == nullptr) first_store_ = &node->as<AccessNode>();
      if (node->op != Op::store && node->op != Op::if_ && node != shape_.counter.test) return false;
    }
    for (Node* phi : phis_of(loop_.header)) {
      if (phi->is_memory_phi() || loop_.step_of(phi) != nullptr) continue;
      Node* next = phi->as<PhiNode>().back_edge_value();
      Total total{phi, next->op == Op::sub ? Op::add : next->op, {}};
      constexpr std::array associative{Op::add, Op::mul, Op::and_, Op::or_, Op::xor_, Op::min, Op::max};
      if (is_floating(phi->kind()) || std::ranges::count(associative, total.op) == 0 || !find_parts(total, next, 4))
        return false;
      totals_.push_back(std::move(total));
    }
    // A node has one total, so several need a node each. Those would see each other's stores.
    return first_store_ != nullptr ? totals_.size() <= 1 : !totals_.empty();
  }

  static bool find_parts(Total& total, Node* value, int depth) {
    if (value == total.phi) return true;
    const bool subtracts = value->op == Op::sub && total.op == Op::add;
    if (depth == 0 || (value->op != total.op && !subtracts)) return false;
    for (size_t side = 0; side < (subtracts ? 1 : 2); side++) {
      if (!find_parts(total, value->operand(side), depth - 1)) continue;
      total.parts.emplace_back(value->operand(1 - side), subtracts);
      return true;
    }
    return false;
  }

  // Bytes and shorts stay narrow if they can, since more of them fit.
  bool translate() {
    const uint32_t stored = first_store_ != nullptr && totals_.empty() ? size_of(first_store_->stored_type) : 4;
    return (stored < 4 && translate(stored == 1 ? BasicType::byte : BasicType::short_)) || translate(std::nullopt);
  }

  bool translate(std::optional<BasicType> narrow) {
    programs_.clear();
    uint32_t widest = 1;
    try {
      for (size_t i = 0; i < std::max<size_t>(totals_.size(), 1); i++) {
        VectorBuilder& program = programs_.emplace_back(loop_, narrow, shape_.counter.step);
        program.add_accesses(shape_);
        if (!totals_.empty()) program.add_total(totals_[i]);
        if (!program.finish(unit_)) return false;
        widest = std::max(widest, program.widest);
      }
    } catch (const NotVectorizable&) {
      return false;
    }
    lanes_ = unit_.bytes / widest;
    return loop_.header->frequency >= static_cast<float>(std::min(lanes_, 8U)) * loop_.blocks.preheader()->frequency();
  }

  // A later access must not reach an element before an earlier one does in a later lane. False if one always would.
  bool test_hazards(const VectorBuilder& program, Node*& allowed) {
    size_t hazards = 0;
    for (auto later = program.accesses.begin(); later != program.accesses.end(); ++later) {
      for (auto earlier = program.accesses.begin(); earlier != later; ++earlier) {
        const AccessNode& first = *earlier->node;
        const AccessNode& second = *later->node;
        if (first.alias != second.alias || (first.op != Op::store && second.op != Op::store)) continue;
        if (first.shift != second.shift) return false;
        // One element that is read in every round may be any of those written.
        Node* ahead = earlier->index.step != later->index.step
                          ? values_.constant(BasicType::long_, 0)
                          : loop_.value_of(LinearSum{{}, -1}.plus(later->index.first.plus(earlier->index.first, -1),
                                                                  shape_.counter.step));
        Node* gap = values_.convert(BasicType::int_, ahead);
        Node* too_near = values_.integer(lanes_ - 1);
        const std::optional<bool> is_near = decide({Condition::below}, gap->type, too_near->type);
        const bool is_same_array = first.base()->uncast() == second.base()->uncast();
        if (is_near == false || decide({Condition::equal}, first.base()->type, second.base()->type) == false) continue;
        if ((is_near == true && is_same_array) || ++hazards > most_hazards) return false;
        Node* so_far = allowed != nullptr ? allowed : values_.integer(1);
        Node* if_same =
            is_near ? values_.integer(0) : values_.select(Condition::below, gap, too_near, values_.integer(0), so_far);
        allowed =
            is_same_array ? if_same : values_.select(Condition::equal, first.base(), second.base(), if_same, so_far);
      }
    }
    return true;
  }

  Node* rounds_of_stretch(LeadingLoop& leader) {
    const auto wide = [&](int64_t number) { return values_.constant(BasicType::long_, number); };
    const Counter& counter = shape_.counter;
    Node* end = leader.current(loop_.value_of(counter.farthest.plus(counter.step)));
    Node* now = values_.convert(BasicType::long_, leader.current(counter.value));
    Node* left = counter.rises() ? values_.binary(Op::sub, end, now) : values_.binary(Op::sub, now, end);
    Node* rounds = values_.convert(BasicType::int_, values_.binary(Op::min, left, wide(longest_stretch)));
    return values_.binary(Op::and_, rounds, values_.integer(-int64_t{lanes_}));
  }

  Node* make_node(const VectorBuilder& program, LeadingLoop& leader, Node* rounds, Position at) {
    std::vector<Node*> inputs{at.control, at.io, at.memory, rounds};
    for (size_t i = 1; i < program.operands.size(); i++) inputs.push_back(leader.current(program.operands[i]));
    Graph& graph = loop_.graph;
    auto* node = graph.make<VectorLoopNode>(Op::vector_loop, inputs,
                                            program.reduction ? Type::any(program.reduction->type) : Type());
    node->lanes = lanes_;
    node->descends = !shape_.counter.rises();
    node->steps = graph.keep(program.steps);
    node->streams = graph.keep(program.streams);
    node->reduction = program.reduction;
    return node;
  }

  Node* value_after_stretch(Node* phi, LeadingLoop& leader, Node* rounds, const std::vector<Node*>& results) {
    if (phi->is_memory_phi()) return results.back();
    const auto total = std::ranges::find(totals_, phi, &Total::phi);
    Node* before = leader.current(phi);
    Node* after = nullptr;
    if (total != totals_.end()) {
      after = values_.binary(total->op, before, results[total - totals_.begin()]);
    } else {
      Node* count = phi->kind() == BasicType::int_ ? rounds : values_.convert(phi->kind(), rounds);
      after = values_.binary(Op::add, before, values_.binary(Op::mul, count, leader.current(loop_.step_of(phi))));
    }
    return values_.cast(leader.control, after, phi->type);
  }

  LoopView& loop_;
  ValueNumbering& values_;
  const StraightLoop& shape_;
  const VectorUnit& unit_;
  const AccessNode* first_store_ = nullptr;
  std::vector<Total> totals_;
  std::vector<VectorBuilder> programs_;
  uint32_t lanes_ = 0;
};

}  // namespace

void vectorize_loops(Graph& graph, ValueNumbering& values) {
  const VectorUnit unit = Compiler::get().back_end().vector_unit();
  if (!uses(Technique::vectors) || unit.bytes == 0) return;
  const uint32_t size = graph.size();
  ControlFlow flow(graph);
  for (const LoopBlocks& blocks : flow.loops) {
    LoopView loop(graph, values, flow, blocks);
    const std::optional<StraightLoop> shape =
        graph.size() < Graph::most_nodes / 2 ? StraightLoop::of(loop) : std::nullopt;
    if (shape) Vectorizer(loop, *shape, unit).run();
  }
  if (graph.size() != size) values.run();
}

}  // namespace vm::opto

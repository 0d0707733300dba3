// Escape analysis. An object that no other code can reach is never made. Its fields become values (scalar
// replacement), its locks go (lock elision), and each frame state that names it says how to make it.
//
// The analysis is partial. An object that escapes only on rare paths is made where each of those begins.
//
// An object may also pass through phis, if its old name is dead behind each. The fields then get phis of their own.
// Such a phi may bring in null too, or an object that exists already, as Integer.valueOf does.
#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include "base/settings/options.hpp"
#include "base/settings/techniques.hpp"
#include "interp/frame_observer.hpp"
#include "opto/graph/field_values.hpp"
#include "opto/graph/frame_states.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

using UseKind = ObjectUse::Kind;

constexpr size_t most_fields = 32;
constexpr size_t most_names = 24;

// An exception is none, since deoptimisation may have to throw it before any object has been made.
bool is_candidate(const Node& node) {
  if (node.is_removed || !node.is_allocation() || node.as<AllocationNode>().is_counted) return false;
  if (node.op == Op::new_instance)
    return node.type.klass->shape == Shape::plain && !node.type.klass->is_subtype_of(known::Throwable);
  const Type& length = node.as<AllocationNode>().length()->type;
  return length.is_constant() && length.lies_in(0, most_fields);
}

Type exact_type_of(const Node& allocation) {
  Type type = Type::exactly(allocation.type.klass);
  if (allocation.op == Op::new_array) type.low = type.high = allocation.as<AllocationNode>().length()->type.low;
  return type;
}

// The state of all memory just after a fixed node.
Node* memory_after(Node* control) {
  for (; !control->has(OpInfo::writes); control = control->input(0)) {
    if (control->has(OpInfo::ordered)) return control->memory();
    for (const Edge& use : control->uses()) {
      if (use.user->is_memory_phi()) return use.user;
    }
  }
  return control;
}

// The node at the start of the block, if its frame state allows an object to be made before it. A load that comes
// before that node might be of the object.
Node* sink_point_of(const BasicBlock& block) {
  if (block.head()->op == Op::loop) return nullptr;
  Node* first = block.head()->successor();
  if (first->op != Op::sink_point && (!first->is_allocation() || first->as<AllocationNode>().is_result)) return nullptr;
  for (const Edge& use : block.head()->uses()) {
    if (use.user->op == Op::load && use.index() == Node::control_index) return nullptr;
  }
  return first;
}

// An allocation, the phis that it reaches, and the other allocations that reach those.
class ObjectGroup {
 public:
  ObjectGroup(Graph& graph, ValueNumbering& values, ControlFlow& flow, Node& allocation, bool follows_phis,
              size_t& work)
      : graph_(graph), values_(values), flow_(flow), type_(exact_type_of(allocation)), work_(work) {
    add_name(allocation);
    for (size_t i = 0; follows_phis && is_whole_ && i < names_.size(); i++) add_neighbours(names_[i]);
    for (ObjectUses& each : names_) {
      mark_escapes(each);
      fields_.add_those_of(each);
    }
    is_whole_ &= fields_.places.size() <= most_fields;
    for (ObjectUses& each : names_) is_whole_ = is_whole_ && is_dead_behind_phis(each);
  }

  const std::deque<ObjectUses>& names() const { return names_; }
  bool is_removable() const { return is_whole_ && !has_escapes_; }

  // If the object escapes only on rare paths, gives each of those an object of its own. This group is then out of date.
  bool make_on_rare_paths() {
    if (!is_whole_ || has_real_inputs_ || has_null_inputs_) return false;
    std::vector<std::vector<const BasicBlock*>> places;
    float gain = 0;
    for (ObjectUses& each : names_) {
      std::optional<std::vector<const BasicBlock*>> found = rare_paths_of(each);
      if (!found) return false;
      if (each.name->is_allocation()) gain += rare_share * each.home()->frequency();
      for (const BasicBlock* block : places.emplace_back(std::move(*found))) gain -= block->frequency();
    }
    if (gain <= 0) return false;
    trace_fields();
    // All the values are taken first, since making an object changes the nodes that they are read from.
    std::deque<FieldValues::Values> contents;
    for (size_t i = 0; i < names_.size(); i++) {
      for (const BasicBlock* block : places[i]) contents.push_back(field_values_[i].after(block->head()));
    }
    for (size_t i = 0; i < names_.size(); i++) {
      for (const BasicBlock* block : places[i]) {
        hand_over(names_[i], *block, make_object(*block, contents.front()));
        contents.pop_front();
      }
    }
    return true;
  }

  void remove() {
    trace_fields();
    std::map<Node*, Node*> loaded;
    std::vector<std::pair<Node*, Node*>> replacements;  // In an order that no address changes.
    for (size_t i = 0; i < names_.size(); i++) {
      describe_at_sites(i);
      for (const ObjectUse& use : names_[i].uses) {
        if (use.kind == UseKind::load) replacements.emplace_back(use.user, value_of(use.user->as<AccessNode>(), i));
      }
    }
    // A load's value may be another of these loads.
    for (auto [load, value] : replacements) {
      while (loaded.contains(value)) value = loaded[value];
      loaded[load] = value;
      load->op == Op::load ? graph_.replace(load, value) : graph_.splice_out(load, value);
    }
    for (size_t i = 0; i < names_.size(); i++) remove_uses(i);
    for (size_t i = 0; i < names_.size(); i++) {
      Node* name = names_[i].name;
      for (Node* cast : names_[i].casts) graph_.replace(cast, identities_[i]);
      name->op == Op::phi ? graph_.replace(name, identities_[i]) : graph_.splice_out(name, identities_[i]);
    }
  }

 private:
  // What a phi of a group that has more than new objects holds.
  struct Origin {
    Node* kind = nullptr;  // An ObjectOrigin.
    Node* real = nullptr;  // Null unless the object exists.
  };

  size_t index_of(const Node* value) const {
    return std::ranges::find(names_, value, &ObjectUses::name) - names_.begin();
  }
  bool is_name(const Node* value) const { return index_of(value) != names_.size(); }
  bool may_be_null(const Node* name) const { return has_null_inputs_ && name->op == Op::phi; }
  bool may_be_real(const Node* name) const { return has_real_inputs_ && name->op == Op::phi; }

  void add_name(Node& name) {
    if (is_name(&name)) return;
    is_whole_ &= names_.size() < most_names;
    if (is_whole_) names_.emplace_back(flow_, name, type_, work_);
  }

  void add_neighbours(const ObjectUses& object) {
    for (const ObjectUse& use : object.uses) {
      if (use.kind == UseKind::merge) add_name(*use.user);
    }
    for (size_t i = 0; object.name->op == Op::phi && i < object.name->operand_count(); i++) {
      Node* input = object.name->operand(i);
      Node* source = input->uncast();
      if (is_name(source)) continue;
      if (source->op == Op::phi ? may_be_new(source) : is_candidate(*source) && exact_type_of(*source) == type_) {
        add_name(*source);
      } else if (input->type.is_null()) {
        has_null_inputs_ = true;
      } else {
        has_real_inputs_ = true;
        is_whole_ &= input->type.implies(type_);
      }
    }
  }

  void mark_escapes(ObjectUses& object) {
    for (ObjectUse& use : object.uses) {
      if (needs_object(use, object.name)) use.kind = UseKind::escape;
      has_escapes_ |= use.kind == UseKind::escape;
    }
  }

  bool needs_object(const ObjectUse& use, Node* name) const {
    switch (use.kind) {
      case UseKind::merge: return !is_name(use.user);
      case UseKind::lock:
      case UseKind::unlock:
      case UseKind::store: return may_be_real(name);
      case UseKind::load: return may_be_real(name) && !is_settled(use.user->as<AccessNode>());
      case UseKind::test: {
        const auto& test = use.user->as<TestNode>();
        if (test.test.is_type_test) return may_be_null(name) && decide(Test::fits(), type_, test.right()->type) != true;
        const Node* other = other_operand(test, name);
        return !other->type.is_null() && (may_be_null(name) || (may_be_real(name) && is_name(other)));
      }
      default: return false;
    }
  }

  static Node* other_operand(const TestNode& test, const Node* name) {
    return test.operand(test.left()->uncast() == name ? 1 : 0)->uncast();
  }

  // The fields of an object that exists are read before the phi, so they must not change after it. Since Java 9 only a
  // constructor can write a final one.
  bool is_settled(const AccessNode& load) const {
    constexpr uint16_t java_9 = 53;
    const Field* field = field_of(load.alias);
    if (field == nullptr || !field->flags.is_final() || field->holder->file().major_version < java_9) return false;
    work_ += graph_.size() / 8;
    return std::ranges::none_of(graph_.nodes(), [&](const Node* node) {
      return node->op == Op::store && !node->is_removed && node->as<AccessNode>().alias == load.alias &&
             !node->as<AccessNode>().base()->uncast()->is_allocation();
    });
  }

  // Whether the object has only one name at a time.
  static bool is_dead_behind_phis(ObjectUses& object) {
    std::unordered_set<const BasicBlock*> left;
    return std::ranges::all_of(object.uses, [&](const ObjectUse& use) {
      return use.kind != UseKind::merge ||
             (left.insert(use.block).second && !object.live_blocks().contains(use.block->successors[0]));
    });
  }

  // The blocks at whose starts to make the object. From such a block on, every use of it must see the real one, so no
  // path from there may join another while it is live.
  std::optional<std::vector<const BasicBlock*>> rare_paths_of(ObjectUses& object) const {
    std::unordered_set<const BasicBlock*> unfit;
    const auto rule_out = [&](const BasicBlock* from, const BasicBlock* joined) {
      for (; !from->dominates(joined); from = from->dominator, work_++) unfit.insert(from);
    };
    for (const BasicBlock* block : object.live_blocks()) {
      for (const BasicBlock* predecessor : block->predecessors) rule_out(predecessor, block);
    }
    for (const auto& [lock, releases] : object.releases) unfit.insert(releases.held_in.begin(), releases.held_in.end());
    for (const ObjectUse& use : object.uses) {
      if (use.kind == UseKind::merge) rule_out(use.block, object.home());
    }
    std::vector<const BasicBlock*> chosen;
    for (const ObjectUse& use : object.uses) {
      if (use.kind != UseKind::escape) continue;
      const BasicBlock* best = nullptr;
      for (const BasicBlock* block = use.block; block != nullptr && block != object.home(); block = block->dominator) {
        work_++;
        if (!unfit.contains(block) && sink_point_of(*block) != nullptr &&
            (best == nullptr || block->frequency() < best->frequency()))
          best = block;
      }
      if (best == nullptr) return {};
      if (std::ranges::any_of(chosen, [&](const BasicBlock* other) { return other->dominates(best); })) continue;
      std::erase_if(chosen, [&](const BasicBlock* other) { return best->dominates(other); });
      chosen.push_back(best);
    }
    return chosen;
  }

  Node* make_object(const BasicBlock& block, const FieldValues::Values& contents) {
    Node* sink_point = sink_point_of(block);
    const bool is_array = type_.klass->is_array();
    auto* object = graph_.make<AllocationNode>(
        is_array ? Op::new_array : Op::new_instance,
        {sink_point->control(), sink_point->memory(), sink_point->memory(), sink_point->state()}, type_);
    if (is_array) graph_.add_input(object, values_.integer(type_.low));
    object->klass = low_address(type_.klass);
    object->is_result = false;
    BasicBlock* place = flow_.block_of(sink_point);
    flow_.place(object, place);
    Node* last = object;
    for (size_t i = 0; i < contents.size(); i++) {
      if (contents[i]->type.is_null() || contents[i]->type.is(0)) continue;
      MemoryPlace field = fields_.places[i];
      Node* index = is_array ? values_.integer((field.offset - Object::elements_offset) >> field.shift) : nullptr;
      if (is_array) field.offset = Object::elements_offset;
      last = graph_.make<AccessNode>(Op::store, {last, last, last, object, index, contents[i]});
      static_cast<MemoryPlace&>(last->as<AccessNode>()) = field;
      flow_.place(last, place);
    }
    for (const size_t input : {Node::control_index, Node::io_index, Node::memory_index})
      sink_point->set_input(input, last);
    return object;
  }

  // Gives the uses that the block dominates to the object that it makes.
  void hand_over(const ObjectUses& from, const BasicBlock& block, Node* object) {
    StateRewriter states(graph_, [&](Node* value) { return value->uncast() == from.name ? object : value; });
    for (const ObjectUse& use : from.uses) {
      if (use.block == nullptr || !block.dominates(use.block)) continue;
      use.user->set_input(use.index, use.kind == UseKind::site ? states.rewrite(use.user->state()) : object);
    }
  }

  Node* zero_of(BasicType type) {
    return type == BasicType::reference ? values_.null() : values_.constant(stack_type_of(type), 0);
  }

  // Gives each name its FieldValues. Those of a phi start as phis.
  void trace_fields() {
    std::vector<FieldValues::Values> initial(names_.size());
    origins_.resize(names_.size());
    for (size_t i = 0; i < names_.size(); i++) {
      Node* region = names_[i].name->op == Op::phi ? names_[i].name->control() : nullptr;
      for (const MemoryPlace& field : fields_.places) {
        const BasicType type = field.stored_type;
        initial[i].push_back(region != nullptr ? make_field_phi(graph_, *region, type) : zero_of(type));
      }
      field_values_.emplace_back(graph_, values_, names_[i], fields_, initial[i], work_);
      if (region == nullptr || (!has_null_inputs_ && !has_real_inputs_)) continue;
      origins_[i] = {make_field_phi(graph_, *region, BasicType::int_),
                     make_field_phi(graph_, *region, BasicType::reference)};
    }
    for (size_t i = 0; i < names_.size(); i++) {
      for (size_t edge = 0; names_[i].name->op == Op::phi && edge < names_[i].name->operand_count(); edge++)
        connect_edge(*names_[i].name, edge, initial[i], origins_[i]);
    }
  }

  void connect_edge(const Node& phi, size_t edge, const FieldValues::Values& field_phis, const Origin& origin) {
    Node* input = phi.operand(edge);
    Node* end = phi.control()->input(edge);
    const size_t source = index_of(input->uncast());
    const bool is_new = source != names_.size();
    for (size_t i = 0; i < field_phis.size(); i++) {
      const MemoryPlace& field = fields_.places[i];
      field_phis[i]->set_operand(edge, is_new                  ? field_values_[source].after(end)[i]
                                       : input->type.is_null() ? zero_of(field.stored_type)
                                                               : load_at(end, input, field));
    }
    if (origin.kind == nullptr) return;
    const ObjectOrigin kind = is_new                  ? ObjectOrigin::not_made
                              : input->type.is_null() ? ObjectOrigin::null
                                                      : ObjectOrigin::real;
    const bool is_merged = is_new && origins_[source].kind != nullptr;
    origin.kind->set_operand(edge, is_merged ? origins_[source].kind : values_.integer(static_cast<int>(kind)));
    origin.real->set_operand(edge, is_merged ? origins_[source].real : is_new ? values_.null() : input);
  }

  // Only a field that is read through a phi needs its value.
  Node* load_at(Node* control, Node* object, const MemoryPlace& field) {
    const auto reads_it = [&](const ObjectUses& each) {
      return each.name->op == Op::phi && std::ranges::any_of(each.uses, [&](const ObjectUse& use) {
               return use.kind == UseKind::load && use.user->as<AccessNode>().offset == field.offset;
             });
    };
    if (field_of(field.alias) == nullptr || std::ranges::none_of(names_, reads_it)) return zero_of(field.stored_type);
    auto* load = graph_.make<AccessNode>(Op::load, {control, nullptr, memory_after(control), object, nullptr},
                                         Type::any(field.stored_type));
    static_cast<MemoryPlace&>(*load) = field;
    return load;
  }

  Node* value_of(const AccessNode& load, size_t name) {
    Node* value = field_values_[name].after(load.control())[fields_.index_of(load)];
    return load.type.is_reference() ? values_.cast(load.control(), value, load.type) : value;
  }

  void describe_at_sites(size_t name) {
    auto* identity = graph_.make<VirtualObjectNode>(Op::virtual_object, {}, type_);
    identity->fields = graph_.keep(fields_.places);
    identities_.push_back(identity);
    // Sites that have the same to say share one node.
    std::map<std::tuple<const Node*, const FieldValues::Values*, HeldLocks>, ObjectStateNode*> descriptions;
    for (const ObjectUse& use : names_[name].uses) {
      if (use.kind != UseKind::site) continue;
      const FieldValues::Values& contents = field_values_[name].after(use.user->control());
      StateNode& state = unshared_state_of(graph_, *use.user);
      ObjectStateNode*& description = descriptions[{state.objects(), &contents, use.locks}];
      if (description == nullptr) {
        std::vector<Node*> inputs{state.objects(), identity, origins_[name].kind, origins_[name].real};
        inputs.insert(inputs.end(), contents.begin(), contents.end());
        description = graph_.make<ObjectStateNode>(Op::object_state, inputs);
        description->locks = use.locks;
      }
      state.set_input(StateNode::objects_index, description);
    }
  }

  void remove_uses(size_t name) {
    const ObjectUses& object = names_[name];
    for (const ObjectUse& use : object.uses) {
      Node* user = use.user;
      if (user->is_removed) continue;
      if (use.kind == UseKind::store) graph_.splice_out(user);
      if (use.kind == UseKind::query)
        graph_.replace(user, values_.integer(user->op == Op::length_of ? type_.low : low_address(type_.klass)));
      if (use.kind == UseKind::test && user->input(use.index)->uncast() == object.name)
        answer(user->as<TestNode>(), object.name, origins_[name]);
      if (use.kind != UseKind::lock) continue;
      for (Node* mismatch : object.releases.at(user).mismatches) {
        Node* check = mismatch->successor();
        graph_.splice_out(check->successor());
        values_.remove_test(check, check->control());
        graph_.splice_out(mismatch);
      }
      graph_.splice_out(user);
    }
  }

  void answer(TestNode& test, const Node* name, const Origin& origin) {
    const bool wants_same = test.test.condition == Condition::equal;
    if (test.test.is_type_test)
      return values_.settle_test(test, *decide(test.test, type_, test.right()->type), test.control());
    Node* other = other_operand(test, name);
    const bool is_null = other->type.is_null();
    if (is_null ? !may_be_null(name) : !may_be_real(name) || other == name)
      return values_.settle_test(test, (other == name) == wants_same, test.control());
    // Only an object that exists can be the same as another.
    const auto kind = [&](ObjectOrigin which) { return values_.integer(static_cast<int>(which)); };
    test.set_operand(
        0, is_null ? origin.kind
                   : values_.select(Condition::equal, origin.real, other, origin.kind, kind(ObjectOrigin::not_made)));
    test.set_operand(1, kind(is_null ? ObjectOrigin::null : ObjectOrigin::real));
  }

  Graph& graph_;
  ValueNumbering& values_;
  ControlFlow& flow_;
  const Type type_;
  size_t& work_;
  std::deque<ObjectUses> names_;
  TrackedFields fields_;
  bool is_whole_ = true;  // False if the group breaks one of the rules above, or is too large.
  bool has_escapes_ = false;
  bool has_null_inputs_ = false;
  bool has_real_inputs_ = false;
  // By name.
  std::deque<FieldValues> field_values_;
  std::vector<Origin> origins_;
  std::vector<Node*> identities_;
};

class EscapeAnalysis {
 public:
  EscapeAnalysis(Graph& graph, ValueNumbering& values)
      : graph_(graph),
        values_(values),
        most_work_(60 * size_t{graph.size()} + 5000),
        most_nodes_(std::min<size_t>(2 * graph.size() + 2000, Graph::most_nodes / 2)) {}

  // An object may be free once the one that held it has gone, or once a test of that one has been decided.
  void run() {
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds && run_round(); round++) {
      values_.run();
      propagate_constants(graph_, values_);
    }
  }

 private:
  bool has_budget() const { return work_ < most_work_ && graph_.size() < most_nodes_; }

  // Newer objects tend to hold older ones, and a constructor's object holds newer ones, so it goes both ways.
  bool run_round() {
    std::vector<Node*> allocations;
    std::ranges::copy_if(graph_.nodes(), std::back_inserter(allocations),
                         [](Node* node) { return is_candidate(*node); });
    if (allocations.empty()) return false;
    ControlFlow flow(graph_);
    bool has_changed = false;
    for (const bool is_partial : {false, true}) {
      std::ranges::reverse(allocations);
      std::unordered_set<const Node*> grouped;
      for (Node* allocation : allocations) {
        if (!allocation->is_removed && has_budget())
          has_changed |= try_to_remove(flow, *allocation, is_partial, grouped);
      }
    }
    return has_changed;
  }

  bool try_to_remove(ControlFlow& flow, Node& allocation, bool is_partial, std::unordered_set<const Node*>& grouped) {
    for (const bool follows_phis : {true, false}) {
      if (follows_phis && grouped.contains(&allocation)) continue;
      ObjectGroup group(graph_, values_, flow, allocation, follows_phis, work_);
      if (group.is_removable()) {
        group.remove();
        return true;
      }
      if (is_partial && group.make_on_rare_paths()) {
        ObjectGroup rest(graph_, values_, flow, allocation, follows_phis, work_);
        if (rest.is_removable()) rest.remove();
        return true;
      }
      if (group.names().size() == 1) break;
      for (const ObjectUses& each : group.names()) grouped.insert(each.name);
    }
    return false;
  }

  Graph& graph_;
  ValueNumbering& values_;
  const size_t most_work_;
  const size_t most_nodes_;
  size_t work_ = 0;
};

}  // namespace

// With a clock the heap must be the same in every tier, and a debugger may ask for any frame's objects.
bool analyses_escapes() {
  return uses(Technique::escape_analysis) && !options().schedule.has_clock && !FrameObserver::exists();
}

void remove_allocations(Graph& graph, ValueNumbering& values) {
  if (!analyses_escapes()) return;
  const uint32_t size = graph.size();
  EscapeAnalysis(graph, values).run();
  bool has_sink_points = false;
  for (Node* node : graph.nodes()) {
    if (node->op != Op::sink_point || node->is_removed) continue;
    graph.splice_out(node);
    has_sink_points = true;
  }
  if (has_sink_points || graph.size() != size) values.run();
}

}  // namespace vm::opto

#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/settings/options.hpp"
#include "interp/profile.hpp"
#include "interp/stubs.hpp"
#include "loader/resolution.hpp"
#include "object/known.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/parse/bytecode_flow.hpp"
#include "opto/parse/parse.hpp"

namespace vm {
enum class Expansion : uint8_t;
struct Probe;
struct Sieve;
struct Tripwire;
}  // namespace vm

namespace vm::opto {

// What one path has done for the thread's clock. Compiled code charges after the bytecodes have run, as late as it can.
struct Tally {
  int64_t uncharged = 0;
  uint32_t untested = 0;  // The most bytecodes that may have run since the countdown was tested.
  uint32_t run_left = 0;  // Of the latest run that it has noted.
};

// The abstract state at the end of one path through a method: a node for each thing that the interpreter would hold.
struct Path {
  // Until memory is split, one state stands for both memory and I/O.
  Position position() const { return {control, memory, memory}; }

  Node* control = nullptr;  // Null once the path has ended.
  Node* memory = nullptr;
  float frequency = 0;
  uint32_t lock_count = 0;
  std::vector<Node*> slots;  // The locals, then the operand stack. A long or a double is followed by a null.
  Tally tally{};
};

using Paths = std::vector<Path>;

// A method that is being parsed: the one being compiled, or one inlined copy of a callee.
struct Scope {
  uint32_t java_begin() const { return caller != nullptr ? caller->frame_slots : 0; }

  Scope* caller;
  Method& method;
  const BytecodeFlow& flow;
  const Profile* profile;
  StateNode* caller_state;
  uint32_t depth = 0;           // Of inlining, not counting forced methods.
  uint32_t frame_slots = 0;     // Of its interpreter frame and those of its callers.
  float frequency_per_run = 0;  // Turns a count in the profile into a frequency.
  bool is_in_scope = false;     // Of the trace.
  bool callers_hold_new_object = false;
  uint32_t block = 0;
  uint32_t bci = 0;
  std::vector<Paths> arrivals{};  // The paths that wait at the start of each block.
  // The paths that have left an inlined method. Their only slot is the result or the exception.
  Paths returns{};
  Paths throws{};
};

// A call, while its target is being narrowed down. Its arguments stay on the stack until it is made.
struct CallSite {
  std::vector<Node*> arguments;  // By slot.
  uint32_t popped_slots;
  Type result;
  const ReceiverCounts* receivers;
  Paths& exits;  // Gains each path on which the call has returned.
};

// Builds the graph by abstract interpretation: it runs each bytecode once, on nodes in place of values. An instruction
// leaves its operands on the stack until it can no longer trap, since the interpreter would run it again.
class Parser {
 public:
  Parser(const ParseRequest& request, Graph& graph, ValueNumbering& values, Assumptions& assumptions)
      : request_(request), graph_(graph), values_(values), assumptions_(assumptions) {}

  ParseResult run();

 private:
  // parser.cpp: methods and blocks.
  Scope make_scope(Method& method, uint32_t entry_bci, StateNode* caller_state);
  void note_parsed(Method& method);
  Node* parameter(uint32_t slot, const Type& type);
  std::vector<Node*> parameters_of(const Method& method);
  void enter_at_loop(const LoopEntry& entry);
  void enter_method(std::vector<Node*> arguments);
  void parse_blocks();
  void parse_block();
  // Unless that must be parsed by itself.
  std::optional<Instruction> next_in_block() const;
  Path open_loop(const BytecodeFlow::Block& header);
  void close_loop(const Path& header, Paths& back_edges);
  void leave_method(Node* result);

  // paths.cpp
  Path merge(Paths& paths);
  Node* merge_slot(Node* region, const Paths& paths, size_t slot);
  void forget_dead_locals(Path& path, uint32_t bci) const;
  // Continues where the test holds, and returns the other path.
  Path split(Test test, Node* left, Node* right, float probability);
  Path take_path();
  Node* peek(uint32_t slots_down) const { return path_.slots[path_.slots.size() - slots_down]; }
  void drop(size_t slots) { path_.slots.resize(path_.slots.size() - slots); }
  Node* pop(BasicType type);
  void push(Node* value);
  StateNode* capture(Resumption resumption);
  StateNode* state_before();
  // Adds an effect to the current path. A node that has a state takes it as the first of `operands`.
  template <typename Derived = Node>
  Derived* append(Op op, std::initializer_list<Node*> operands, const Type& type = {}) {
    auto* node = graph_.make<Derived>(op, {path_.control, path_.memory, path_.memory}, type);
    for (Node* operand : operands) graph_.add_input(node, operand);
    path_.control = node;
    if (node->has(OpInfo::writes)) path_.memory = node;
    return node;
  }
  // Casts the value to a type that it is known to have from here on, in every slot that holds it.
  Node* sharpen(Node* value, const Type& type);

  // charges.cpp: the thread's clock. Without one, these do nothing.
  void count_bytecode(uint32_t bci);
  void count_skipped_constructor(Method& constructor);
  void note_run(Method& method, uint32_t bci, uint32_t length, uint32_t java_begin);
  // Whether the path may take a few more bytecodes before its next test of the countdown.
  bool may_run_on() const;
  void charge_down_to(Path& path, int64_t uncharged);
  void charge_all() { charge_down_to(path_, 0); }
  void even_out_charges(Paths& paths);
  PollNode* poll();

  // branches.cpp
  void parse_branch(Instruction instruction, Node* left, Node* right, size_t slots, int if_nan = 0);
  std::pair<Node*, Node*> operands_of_branch(Instruction instruction, const std::vector<Node*>& slots);
  void parse_branch(Instruction instruction);
  void parse_switch(Instruction instruction);
  void jump(uint32_t target);
  void learn_from(Test test, Node* left, Node* right);
  uint64_t runs_of(uint32_t bci) const;
  bool is_unreached(uint32_t target) const;
  float probability_of(uint32_t target, uint32_t other) const;

  // jump_threading.cpp
  Node* constant_pushed_by(Instruction instruction);
  bool decides_next_branch(const Path& path, uint32_t bci);
  void thread_paths(Paths& paths, uint32_t bci);
  // Continues after an instruction that has ended on several paths.
  void rejoin(Paths& exits);

  // faults.cpp: traps and exceptions.
  bool has_trapped(TrapReason reason) const;
  void trap(TrapReason reason, StateNode* state = nullptr);
  // Traps unless the test holds.
  void check(Test test, Node* left, Node* right, TrapReason reason);
  // Throws the fault's exception unless the test holds. `first` and `second` go into its message.
  void require(Test test, Node* left, Node* right, Fault fault, Node* first = nullptr, Node* second = nullptr);
  Node* non_null(Node* object);
  Node* trap_if_null(Node* object, TrapReason reason);
  bool needs_handler() const;
  void throw_exception(Node* exception);
  void find_handler(Node* exception);

  // bytecodes.cpp
  static Op op_of(Arithmetic operation);
  void parse_instruction(Instruction instruction);
  void parse_pool_constant(Instruction instruction);
  void parse_shuffle(const BytecodeInfo& row);
  void parse_arithmetic(const BytecodeInfo& row);
  void parse_comparison(Instruction instruction);

  // probes.cpp
  void add_probe(const Probe& probe, Node* object, Node* position, Node* value);
  void add_probe_for_tasks(const Probe& probe, Node* task);
  void parse_with_probes(Instruction instruction);

  // tripwires.cpp
  static const Tripwire* tripwire_at(Method& method, uint32_t bci);
  // Whether the debugger or a closure must see the bytecode, so that it cannot be merged with the one before.
  static bool is_watched(Method& method, uint32_t bci);
  // These two are for the current bytecode. They may end the path.
  void pass_tripwire();
  void pass_chosen_bytecode();
  void trap_if(const Sieve& test);
  void branch_on(const Sieve& test, Paths& if_false);
  Node* value_of(const Sieve& value);

  // locks.cpp
  // Otherwise Thread.currentThread() is one value for the whole graph.
  bool changes_current_thread() const {
    const Scope* root = scope_;
    while (root->caller != nullptr) root = root->caller;
    return root->method.changes_current_thread();
  }
  uint32_t method_lock_count() const { return scope_->method.flags().is_synchronized() ? 1 : 0; }
  void parse_monitor(Instruction instruction);
  void lock(Node* object, uint32_t flags, Resumption resumption);
  void unlock(Node* object, StateNode* state);

  // classes.cpp
  Klass* resolved_class(Instruction instruction);
  bool ensure_initialized(Klass* klass);
  Node* class_word(Klass* klass);
  Node* class_of(Node* object) { return values_.value(Op::class_of, BasicType::int_, {object}); }
  Node* word_at(Node* address, size_t offset, BasicType kind = BasicType::int_);
  bool is_followed_by_use() const;
  void parse_type_test(Instruction instruction);
  void test_instance(Node* object, Node* wanted, size_t popped_slots, Paths& exits);

  // memory.cpp
  AccessNode* access(Op op, MemoryPlace place, std::initializer_list<Node*> operands, const Type& type = {});
  Node* load(MemoryPlace place, Node* base, Node* index, const Type& type);
  // What the last few writes show a place to hold. Null if they do not.
  Node* stored_value(const MemoryPlace& place, Node* base, Node* index, BasicType kind);
  Node* load_in_order(MemoryPlace place, Node* base, Node* index, const Type& type);
  void store(MemoryPlace place, Node* base, Node* index, Node* value);
  // Reads native memory, or writes it if there is a value.
  Node* access_raw(BasicType type, Node* address, Node* value = nullptr);

  // fields.cpp
  static MemoryPlace place_of(const Field& field) { return {alias_of(field), field.type, 0, field.offset}; }
  bool must_read_afresh(const Field& field) const;
  Node* load_field(Node* object, const Field& field);
  void parse_field_access(Instruction instruction);

  // arrays.cpp
  // Null unless the value's type is an array class.
  static const Klass* known_array_class(const Node* value);
  Node* length_of(Node* array);
  Node* as_array(Node* array, BasicType element);
  Node* check_element(BasicType element, uint32_t value_slots);
  void store_element(Node* array, Node* index, BasicType element, Node* value);
  Node* load_element(Node* array, Node* index, BasicType element);
  void parse_array_length();
  void parse_array_load(BasicType element);
  bool expand_utf16_access(CallSite& site);
  Node* exact_array(Node* array);
  void parse_array_store(BasicType element);

  // new_objects.cpp
  AllocationNode* new_instance(Klass* klass);
  // The length is not negative.
  AllocationNode* new_array(Klass* klass, Node* length);
  Node* new_nested_arrays(Klass* klass, Graph::Inputs lengths);
  bool holds_new_object() const;
  void mark_rare_path(const std::function<StateNode*()>& state);
  bool expand_clone(CallSite& site, Method& callee);
  bool expand_new_array(CallSite& site);
  void parse_new(Instruction instruction);
  void call_object_constructor(CallSite& site, Method& constructor);
  void parse_new_array(Instruction instruction);

  // array_copies.cpp
  bool call_unless_short(CallSite& site, Method& callee, const Klass& array_class, Node* length);
  void copy_elements(const Klass& array_class, std::initializer_list<Node*> operands);
  bool expand_array_copy(CallSite& site, Method& callee);
  bool expand_array_clone(CallSite& site, Method& callee);

  // calls.cpp
  void parse_call(Instruction instruction);
  void dispatch(CallSite& site, const CallTarget& target);
  Method* sole_target(const Type& receiver, const CallTarget& target);
  void dispatch_by_profile(CallSite& site, const CallTarget& target);
  void call_known(CallSite& site, Method& callee);
  void call(CallSite& site, const CallTarget& target);
  // Adds any exceptional edge, and continues on the path where the call returns.
  Node* finish_call(CallNode* call);
  CallNode* make_call(Graph::Inputs arguments, StateNode* state, const Type& result);
  Node* call_runtime(const RuntimeCall& function, Graph::Inputs arguments, StateNode* state, const Type& result = {});
  void call_quietly(const RuntimeCall& function, Graph::Inputs arguments, StateNode* state);
  void leave_call(CallSite& site, Node* result);
  void add_exit(CallSite& site, Node* result);

  // inlining.cpp
  bool should_inline(Method& callee, float frequency) const;
  void inline_call(CallSite& site, Method& callee);

  // method_handles.cpp
  void guard_form(Node* handle);
  bool link_constant(CallSite& site, const Method& linker);
  void parse_linker();

  // intrinsics.cpp
  bool expand_to_node(CallSite& site, const Method& callee, Op op);
  bool expand_rounding(CallSite& site, RoundNode::Toward toward);
  bool expand_equality(CallSite& site, Method& callee);
  // 1 or 0.
  Node* truth_of(Condition condition, Node* left, Node* right) {
    return values_.select(condition, left, right, values_.integer(1), values_.integer(0));
  }
  bool rule_out_nan(Node* value);
  bool parse_intrinsic(CallSite& site, Method& callee);

  // class_queries.cpp
  static Klass* class_named_by(const Node* mirror);
  Node* class_word_of(Node* mirror);
  Node* mirror_of(Node* klass);
  Node* has_shape(Node* klass, Shape first, Shape last);
  bool expand_class_method(CallSite& site, Method& callee, Expansion expansion);
  bool expand_supertype_test(CallSite& site, Method& callee);
  bool expand_superclass(CallSite& site);
  bool expand_modifiers(CallSite& site, Method& callee);
  bool expand_array_length(CallSite& site);
  bool expand_identity_hash(CallSite& site, Method& callee);

  // unsafe.cpp
  bool expand_unsafe_access(CallSite& site, Method& callee, Expansion access);
  Node* access_outside_heap(const CallSite& site, Expansion access, BasicType type);
  void access_with_shadow(CallSite& site, Method& callee, Expansion kind, BasicType type);
  Node* access_in_heap(const CallSite& site, Expansion kind, BasicType type);

  const ParseRequest& request_;
  Graph& graph_;
  ValueNumbering& values_;
  Assumptions& assumptions_;
  std::map<std::pair<const Method*, uint32_t>, BytecodeFlow> flows_;
  const bool has_clock_ = options().schedule.has_clock;
  Scope* scope_ = nullptr;
  Path path_;
  StateNode* state_before_ = nullptr;  // The current instruction's, once it has been needed.
  std::vector<Node*> inputs_;          // Scratch.
  float hottest_allocation_ = 0;       // Its frequency.
  bool is_threading_ = false;
  ParseResult result_;
};

}  // namespace vm::opto

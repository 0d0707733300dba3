#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/low_memory.hpp"
#include "interp/costs/probe_kinds.hpp"
#include "object/selector.hpp"
#include "opto/code/object_facts.hpp"
#include "opto/code/trap_reason.hpp"
#include "opto/graph/alias.hpp"
#include "opto/graph/type.hpp"

namespace vm::opto {

// The kinds of node. node.cpp has a row for each, which lists its inputs. A kind that has attributes or named inputs
// also has a subclass of Node, below.
// clang-format off
enum class Op : uint8_t {
  // Control.
  root, start, region, loop, projection, if_, switch_, never_branch, check, trap,
  // Exits from the method.
  halt, return_, rethrow, tail_call, tail_jump,
  // Effects. They are on the control path, and keep their order.
  poll, call, new_instance, new_array, lock, raw_access, probe, caught, store, ordered_load, compare_and_swap, barrier, fence,
  lock_mismatch, unlock, keep_alive, charge, note_run, sink_point, vector_loop, copy_elements,
  // Values.
  parameter, frame_pointer, return_address, phi, state, object_state, virtual_object, load,
  constant, anchor, cast, class_of, length_of, word_at, current_thread,
  add, sub, mul, div, rem, and_, or_, xor_, shl, shr, ushr, min, max, rotate_left, multiply_high,
  negate, absolute, square_root, convert, reinterpret, compare, bit_count, leading_zeros, trailing_zeros,
  reverse_bytes, round, fused_multiply_add, select,
};
// clang-format on

struct OpInfo {
  enum Flag : uint8_t {
    fixed = 1,      // It is on the control path. Any other node floats, or belongs to a fixed one.
    pure = 2,       // Its value depends only on its inputs, so it takes part in value numbering.
    ordered = 4,    // Its first inputs are control, the I/O state and the memory state.
    writes = 8,     // It is itself the next memory state.
    stateful = 16,  // It has a StateNode, since the frame may be walked or deoptimised while it runs.
    commutes = 32,
  };

  const char* name;
  uint8_t first_operand;  // The index of that input.
  uint8_t flags;
};

extern const OpInfo op_table[];

class Node;
class ObjectStateNode;
class StateNode;
struct RuntimeCall;

// One input of `user`, and a link in the list of the uses of `value`.
struct Edge {
  size_t index() const;

  Node* value = nullptr;
  Node* user = nullptr;
  Edge* next = nullptr;
  Edge** link = nullptr;  // What points to this edge.
};

// A node of the sea of nodes. It lives in its Graph's arena, and is never destroyed.
class Node {
 public:
  // The loop's body may move or remove the current edge.
  class UseIterator {
   public:
    explicit UseIterator(Edge* edge) : edge_(edge), next_(edge != nullptr ? edge->next : nullptr) {}
    Edge& operator*() const { return *edge_; }
    void operator++() { *this = UseIterator(next_); }
    bool operator!=(const UseIterator& other) const { return edge_ != other.edge_; }
    UseIterator begin() const { return *this; }
    static UseIterator end() { return UseIterator(nullptr); }

   private:
    Edge* edge_;
    Edge* next_;
  };

  const OpInfo& info() const { return op_table[static_cast<size_t>(op)]; }
  bool has(OpInfo::Flag flag) const { return (info().flags & flag) != 0; }
  bool is_merge() const { return op == Op::region || op == Op::loop; }
  bool is_test() const { return op == Op::if_ || op == Op::switch_ || op == Op::check; }
  bool is_allocation() const { return op == Op::new_instance || op == Op::new_array; }
  bool describes_frame() const { return op == Op::state || op == Op::object_state; }
  bool is_memory_phi() const { return op == Op::phi && kind() == BasicType::void_; }
  bool is_exit() const { return op >= Op::halt && op <= Op::tail_jump; }
  BasicType kind() const { return type.kind; }
  template <typename Derived>
  Derived& as() {
    return static_cast<Derived&>(*this);
  }
  template <typename Derived>
  const Derived& as() const {
    return static_cast<const Derived&>(*this);
  }

  size_t input_count() const { return inputs_.size(); }
  Node* input(size_t index) const { return inputs_[index].value; }
  void set_input(size_t index, Node* value);
  void remove_input(size_t index);  // The last input takes its place.
  UseIterator uses() const { return UseIterator(first_use_); }
  bool is_used() const { return first_use_ != nullptr; }
  bool has_one_use() const { return is_used() && first_use_->next == nullptr; }

  // The leading inputs, which come before the operands. node.cpp says which of them each kind has.
  static constexpr size_t control_index = 0, io_index = 1, memory_index = 2, state_index = 3;
  Node* control() const { return input(control_index); }
  Node* io() const { return input(io_index); }
  Node* memory() const { return input(memory_index); }
  StateNode* state() const;

  size_t operand_count() const { return input_count() - info().first_operand; }
  Node* operand(size_t index) const { return input(info().first_operand + index); }
  void set_operand(size_t index, Node* value) { set_input(info().first_operand + index, value); }

  // The first two operands. If there is only one, both are that one.
  Node* left() const { return operand(0); }
  Node* right() const { return operand(operand_count() > 1 ? 1 : 0); }

  // Whether this memory state may differ from the one before it in that alias class.
  bool may_write(Alias alias) const;
  // Whether other threads or the world may see it, or act on the heap during it. It is then the next I/O state.
  bool is_visible_effect() const { return has(OpInfo::writes) && may_write(Alias::io); }
  // The value behind any casts.
  Node* uncast();
  // The next node on the control path, for a node that does not branch. A check's is the one that runs if it passes.
  Node* successor() const;

  Op op{};
  bool is_removed = false;
  uint32_t id = 0;
  Type type;
  float frequency = 0;  // Of a node that starts a block: how often it runs for each run of the method.

 private:
  friend class Graph;
  friend struct Edge;

  std::span<Edge> inputs_;
  size_t capacity_ = 0;
  Edge* first_use_ = nullptr;
};

inline size_t Edge::index() const { return this - user->inputs_.data(); }

// A loop whose first input is itself, and whose others are the exits of the method. So a node is live exactly when the
// root reaches it. The start node, which is the first memory state and the first I/O state, comes from it.
class RootNode : public Node {};

// A return, a rethrow, a tail call or a halt. Its five leading inputs are control, the last I/O state, the last memory
// state, the frame pointer and the return address.
class ExitNode : public Node {};

// Ends a path on which compiled code cannot go on.
class HaltNode : public ExitNode {};

// A safepoint poll. With a clock it first charges the countdown, and traps if an alarm is near.
class PollNode : public Node {
 public:
  bool tests_countdown = false;
  int64_t charge = 0;
};

// Adds a TrailEntry, or counts the run.
class RunNode : public Node {
 public:
  LowAddress run = 0;
  uint32_t java_begin = 0;
};

// A merge of two edges. A safepoint poll follows it, unless a late pass has found that it is short.
class LoopNode : public Node {
 public:
  static constexpr size_t entry_index = 0, back_edge_index = 1;
  Node* entry() const { return input(entry_index); }
  PollNode* poll() const { return successor()->op == Op::poll ? static_cast<PollNode*>(successor()) : nullptr; }

  uint32_t most_rounds = 0;  // 0 if that is not known.
};

// One successor of a node that has several.
class ProjectionNode : public Node {
 public:
  static constexpr uint32_t if_true = 0, if_false = 1;  // Of an if.
  static constexpr uint32_t returned = 0, thrown = 1;   // Of a call that has a handler.
  static constexpr uint32_t always = 0, never = 1;      // Of a never_branch.

  uint32_t index = 0;
};

// Has one operand for each predecessor of its region. A phi of no type merges memory states or I/O states.
class PhiNode : public Node {
 public:
  Node* region() const { return control(); }
  // Of a loop's phi.
  Node* entry_value() const { return operand(LoopNode::entry_index); }
  Node* back_edge_value() const { return operand(LoopNode::back_edge_index); }
  // The predecessor that an input belongs to.
  static size_t predecessor_of(size_t input_index) { return input_index - 1; }

  Alias alias = Alias::any;  // What a phi of no type merges.
};

// An argument, or for on-stack replacement a slot of the interpreter's frame.
class ParameterNode : public Node {
 public:
  uint32_t slot = 0;
};

// A frame state: what the interpreter would hold in one frame. Its operands are the locals and then the operand stack,
// with null for a dead slot. The state of an inlined method links to its caller's.
struct StateFacts {
  Method* method = nullptr;
  uint16_t bci = 0;
  uint16_t lock_count = 0;
  Resumption resumption = Resumption::before;
  // The rest is zero without a clock. The first two are as in InlinedFrame.
  uint16_t java_begin = 0;
  uint16_t java_end = 0;
  uint16_t run_left = 0;  // The bytecodes of the latest noted run that have not been counted.
  int64_t uncharged = 0;  // What the countdown owes here.
  int64_t repeated = 0;   // The part of that which is for the current bytecode, if the interpreter would run it again.
};
class StateNode : public Node, public StateFacts {
 public:
  static constexpr size_t objects_index = 1;
  StateNode* caller() const { return static_cast<StateNode*>(input(0)); }
  // Of the innermost state: the first of a list, with each virtual object that it or its callers can reach.
  ObjectStateNode* objects() const;
  // How far the Java frame moves during a call that has this state, in slots.
  uint32_t advance() const { return resumption == Resumption::after ? java_end : 0; }
};

inline StateNode* Node::state() const { return static_cast<StateNode*>(input(state_index)); }

class TrapNode : public Node {
 public:
  TrapReason reason{};
};

// An if, or a check. Both apply the test to left() and right(). A check goes to its trap if the test fails.
class TestNode : public Node {
 public:
  Test test;
  TrapNode* trap = nullptr;
};

class SwitchNode : public Node {
 public:
  // The keys from `low` up to the next range's.
  struct Range {
    int32_t low;
    uint32_t projection;
  };

  Node* key() const { return operand(0); }
  uint32_t projection_for(int32_t key) const;

  std::span<const Range> ranges;  // The first starts at the lowest int.
};

// A conditional move.
class SelectNode : public Node {
 public:
  static constexpr size_t left_operand = 0, right_operand = 1, if_true_operand = 2, if_false_operand = 3;
  Node* if_true() const { return operand(if_true_operand); }
  Node* if_false() const { return operand(if_false_operand); }

  Condition condition{};  // How it compares left() with right().
};

class ConvertNode : public Node {
 public:
  BasicType to{};  // May be narrower than an int.
};

// Rounds a floating number to a whole one.
class RoundNode : public Node {
 public:
  enum class Toward : uint8_t { even, below, above };

  Toward toward{};
};

// Gives -1, 0 or 1, as lcmp and fcmpl do.
class CompareNode : public Node {
 public:
  int32_t if_unordered = 0;  // The result when an operand is NaN.
};

// Reads a word that never changes, in a Klass, a Method or a root.
class WordNode : public Node {
 public:
  Node* address() const { return operand(0); }

  int32_t displacement = 0;
};

// A new_instance or a new_array.
class AllocationNode : public Node {
 public:
  Node* length() const { return operand(0); }  // Of an array.

  LowAddress klass = 0;
  bool is_counted = false;  // For a report.
  bool is_result = true;    // Of its state's bytecode, as it is. If not, deoptimisation drops it and runs that again.
};

// One of interp/costs/probes.hpp. Any operand may be null. Its call reaches no safepoint.
class ProbeNode : public Node {
 public:
  static constexpr size_t object_operand = 0, position_operand = 1, value_operand = 2;

  ProbeKind probe_kind{};
  ProbedPlace place{};
};

class LockNode : public Node {
 public:
  Node* object() const { return operand(0); }

  uint32_t entry_flags = 0;  // For its LockEntry.
};

// Reads or writes native memory for Unsafe. If the address faults, it traps.
class RawAccessNode : public Node {
 public:
  Node* address() const { return operand(0); }
  Node* stored_value() const { return operand_count() > 1 ? operand(1) : nullptr; }  // Null for a read.

  BasicType raw_type{};
};

// Where an access goes in an object: offset + (index << shift).
struct MemoryPlace {
  Alias alias = Alias::any;
  BasicType stored_type{};
  uint8_t shift = 0;
  uint32_t offset = 0;
};

// A load, an ordered_load, a store or a compare_and_swap on the heap.
class AccessNode : public Node, public MemoryPlace {
 public:
  static constexpr size_t load_guard_index = 1;
  static constexpr size_t base_operand = 0, index_operand = 1, stored_operand = 2;  // The last is of a store.
  Node* base() const { return operand(base_operand); }
  Node* index() const { return operand(index_operand); }  // May be null.
  Node* expected_value() const { return operand(2); }     // Of a compare_and_swap.
  Node* stored_value() const { return operand(operand_count() - 1); }
  bool has_place(const MemoryPlace& place, Node* object, const Node* position) const;
  bool has_place_of(const AccessNode& other) const { return has_place(other, other.base(), other.index()); }
};

// A short System.arraycopy that has passed its checks.
class CopyNode : public Node {
 public:
  static constexpr int64_t most_bytes = 64;

  BasicType element{};
};

// In a frame state, an object that escape analysis has left out. Its type has the class and the length.
class VirtualObjectNode : public Node {
 public:
  std::span<const MemoryPlace> fields;  // Any other is zero.
};

// What a virtual object holds at one place. Its first two operands are null unless the object has come through a phi.
class ObjectStateNode : public Node {
 public:
  // An ObjectOrigin, the real object or null, and the values of the fields.
  static constexpr size_t origin_operand = 0, real_operand = 1, first_field_operand = 2;
  ObjectStateNode* next() const { return static_cast<ObjectStateNode*>(input(0)); }
  VirtualObjectNode* object() const { return static_cast<VirtualObjectNode*>(input(1)); }

  HeldLocks locks;
};

inline ObjectStateNode* StateNode::objects() const { return static_cast<ObjectStateNode*>(input(objects_index)); }

// Its operands are the arguments, by slot. If it has a handler, it ends its block with two projections.
class CallNode : public Node {
 public:
  enum class Dispatch : uint8_t { direct, vtable, selector, runtime };

  bool calls_cpp() const { return function != nullptr || intrinsic != nullptr; }

  Dispatch dispatch{};
  bool has_handler = false;
  Method* method = nullptr;
  const Selector* selector = nullptr;
  const RuntimeCall* function = nullptr;
  NativeInvoker intrinsic = nullptr;  // C++ that is tried before the method is called.
};

}  // namespace vm::opto

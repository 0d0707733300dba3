#include "opto/graph/node.hpp"

#include <algorithm>

namespace vm::opto {
namespace {

constexpr uint8_t fixed = OpInfo::fixed;
constexpr uint8_t pure = OpInfo::pure;
constexpr uint8_t effect = OpInfo::fixed | OpInfo::ordered;
constexpr uint8_t writes = OpInfo::writes;
constexpr uint8_t stateful = OpInfo::stateful;
constexpr uint8_t commutes = OpInfo::commutes;

}  // namespace

// The comments list the inputs. A semicolon separates the leading inputs from the operands. "..." stands for control,
// I/O and memory. guards.hpp explains guards and anchors.
// clang-format off
const OpInfo op_table[] = {
    {"root",             0, fixed},                       // ; itself, the exits
    {"start",            1, fixed | writes},              // root;
    {"region",           0, fixed},                       // ; its predecessors
    {"loop",             0, fixed},                       // ; the entry, the back edge
    {"projection",       1, fixed},                       // a node that branches;
    {"if",               1, fixed},                       // control; left, right
    {"switch",           1, fixed},                       // control; key
    {"never_branch",     1, fixed},                       // control;
    {"check",            1, fixed},                       // control; left, right
    {"trap",             4, effect | stateful},           // ..., state;
    {"halt",             5, effect},                      // ..., frame pointer, return address;
    {"return",           5, effect},                      // the same; the result, if any
    {"rethrow",          5, effect},                      // the same; exception
    {"tail_call",        5, effect},                      // the same; Method, arguments
    {"tail_jump",        5, effect},                      // the same, for a Method that the interpreter is to run
    {"poll",             4, effect | stateful},           // ..., state;
    {"call",             4, effect | stateful | writes},  // ..., state; arguments
    {"new_instance",     4, effect | stateful | writes},  // ..., state;
    {"new_array",        4, effect | stateful | writes},  // ..., state; length
    {"lock",             4, effect | stateful | writes},  // ..., state; object
    {"raw_access",       4, effect | stateful | writes},  // ..., state; address, the value if it writes
    {"probe",            4, effect | stateful},           // ..., state; object, position, value
    {"caught",           1, fixed},                       // control;                        The exception of a call.
    {"store",            3, effect | writes},             // ...; base, index, value
    {"ordered_load",     3, effect},                      // ...; base, index                Never moved or merged.
    {"compare_and_swap", 3, effect | writes},             // ...; base, index, expected, value
    {"barrier",          3, effect | writes},             // ...;                            Stops only the compiler.
    {"fence",            3, effect | writes},             // ...;                            Stops the processor too.
    {"lock_mismatch",    3, effect},                      // ...; object, or none for the method's lock
    {"unlock",           3, effect | writes},             // ...;
    {"keep_alive",       3, effect},                      // ...; a value that must be computed and held until here
    {"charge",           1, fixed},                       // control; what to take from the countdown
    {"note_run",         1, fixed},                       // control;
    {"sink_point",       4, effect | stateful | writes},  // ..., state;                     An object may be made here.
    {"vector_loop",      3, effect | writes},             // ...; rounds, what its program reads
    {"copy_elements",    3, effect | writes},             // ...; source, its index, target, its index, length
    {"parameter",        1, 0},                           // start;
    {"frame_pointer",    1, 0},                           // start;
    {"return_address",   1, 0},                           // start;
    {"phi",              1, 0},                           // region; a value for each predecessor
    {"state",            2, 0},                           // the caller's state, object_state; slots
    {"object_state",     2, 0},                           // the next one, virtual_object; origin, real object, fields
    {"virtual_object",   0, 0},
    {"load",             3, 0},                           // the control where it was parsed, guard, memory; base, index
    {"constant",         0, pure},
    {"anchor",           1, pure},                        // control;
    {"cast",             1, pure},                        // guard; value
    {"class_of",         0, pure},
    {"length_of",        0, pure},
    {"word_at",          0, pure},                        // ; address
    {"current_thread",   0, pure},
    {"add",              0, pure | commutes},
    {"sub",              0, pure},
    {"mul",              0, pure | commutes},
    {"div",              1, pure},                        // guard; dividend, divisor
    {"rem",              1, pure},                        // the same
    {"and",              0, pure | commutes},
    {"or",               0, pure | commutes},
    {"xor",              0, pure | commutes},
    {"shl",              0, pure},
    {"shr",              0, pure},
    {"ushr",             0, pure},
    {"min",              0, pure | commutes},
    {"max",              0, pure | commutes},
    {"rotate_left",      0, pure},
    {"multiply_high",    0, pure | commutes},
    {"negate",           0, pure},
    {"absolute",         0, pure},
    {"square_root",      0, pure},
    {"convert",          0, pure},
    {"reinterpret",      0, pure},
    {"compare",          0, pure},
    {"bit_count",        0, pure},
    {"leading_zeros",    0, pure},
    {"trailing_zeros",   0, pure},
    {"reverse_bytes",    0, pure},
    {"round",            0, pure},
    {"fused_multiply_add", 0, pure},                      // ; two factors, the addend
    {"select",           0, pure},                        // ; left, right, the value if true, the value if false
};
// clang-format on
static_assert(std::size(op_table) == static_cast<size_t>(Op::select) + 1);

void Node::set_input(size_t index, Node* value) {
  Edge& edge = inputs_[index];
  if (edge.value != nullptr) {
    *edge.link = edge.next;
    if (edge.next != nullptr) edge.next->link = edge.link;
  }
  edge = {value, this};
  if (value == nullptr) return;
  edge.next = value->first_use_;
  edge.link = &value->first_use_;
  if (edge.next != nullptr) edge.next->link = &edge.next;
  value->first_use_ = &edge;
}

void Node::remove_input(size_t index) {
  const size_t last = input_count() - 1;
  set_input(index, input(last));
  set_input(last, nullptr);
  inputs_ = inputs_.first(last);
}

// An allocation writes only to an object that nothing has read yet, and native memory is no part of the heap.
bool Node::may_write(Alias alias) const {
  if (op == Op::vector_loop) return element_type_of(alias) != BasicType::void_;
  if (op == Op::copy_elements) return alias == alias_of_elements(as<CopyNode>().element);
  if (op != Op::store) return !is_allocation() && op != Op::sink_point && op != Op::raw_access;
  const Alias written = as<AccessNode>().alias;
  return written == alias || written == Alias::any;
}

Node* Node::uncast() {
  Node* node = this;
  while (node->op == Op::cast) node = node->operand(0);
  return node;
}

Node* Node::successor() const {
  for (const Edge& use : uses()) {
    Node* user = use.user;
    if (!user->has(OpInfo::fixed) || (op == Op::check && user == as<TestNode>().trap)) continue;
    if (user->is_merge() || use.index() == control_index) return user;
  }
  return nullptr;
}

uint32_t SwitchNode::projection_for(int32_t key) const {
  return std::prev(std::partition_point(ranges.begin(), ranges.end(), [&](Range range) { return range.low <= key; }))
      ->projection;
}

bool AccessNode::has_place(const MemoryPlace& place, Node* object, const Node* position) const {
  return alias == place.alias && offset == place.offset && stored_type == place.stored_type &&
         base()->uncast() == object->uncast() && index() == position;
}

}  // namespace vm::opto

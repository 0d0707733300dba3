#pragma once

#include <span>

#include "object/value.hpp"
#include "opto/graph/node.hpp"

// What the pure nodes and the tests mean, written without the compiler's own folding.
namespace vm::opto {

inline constexpr const char* unknown_node = "the evaluator cannot run this kind of node";

// Throws EvaluationFault if the node is not safe with those operands.
Value compute(const Node& node, std::span<const Value> operands);
// For an operation that has no attributes.
Value compute_number(Op op, BasicType kind, Value left, Value right);
Value fuse(BasicType kind, Value left, Value right, Value addend);
Value convert_number(BasicType from, BasicType to, Value value);
bool passes(Test test, BasicType kind, Value left, Value right);
bool is_of_type(Value value, const Type& type);

// A reference's bits last only until the next allocation or call.
inline Slot bits_of(Value value) { return value.handle() ? to_slot(value.handle()) : value.bits(); }
inline bool are_same(Value first, Value second) { return bits_of(first) == bits_of(second); }
// Takes as many of the bits as the type has.
Value value_of(Slot bits, BasicType type);
Value read_native(const uint8_t* address, BasicType type);
Handle non_null(const Node& user, Value object);

}  // namespace vm::opto

#pragma once

#include <string>

#include "opto/graph/graph.hpp"

namespace vm::opto {

// A graph with its edges, one node a line, in the order of its schedule. The first node of a block is not indented.
//
//   n2 check != n1 null @1[n1 | n1]    Operands, then the frame state: bci, locals and stack. A dead slot is a dash.
//   n5 load int[] n3 0 until=n4        Other inputs go by name: guard, io, memory, and `until` for a load's control.
//
//   n6 call ... @3[virtual] {locked 5}   A virtual object, and what each of those holds.
//
// Constants are written where they are used. Two kinds of edge are left out: control from the fixed node above, and
// memory or I/O from the start. A check shows the edges of its trap.
std::string graph_text(const Graph& graph);

}  // namespace vm::opto

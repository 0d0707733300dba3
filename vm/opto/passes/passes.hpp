#pragma once

#include <functional>
#include <string>

#include "opto/graph/graph.hpp"
#include "opto/graph/value_numbering.hpp"

namespace vm::opto {

// The passes. Each takes a swept graph, and leaves one.

// Global value numbering: keeps one node for each value, and applies algebra.
void number_values(Graph& graph, ValueNumbering& values);
// Gives each load the latest state of its own alias class.
void split_memory(Graph& graph, ValueNumbering& values);
// Removes loads of what an earlier load or store has already seen.
void remove_redundant_loads(Graph& graph, ValueNumbering& values);
// Removes checks and branches that dominating ones have settled.
void remove_redundant_checks(Graph& graph, ValueNumbering& values);
// Sparse conditional constant propagation (SCCP): finds every node's type, and removes paths that cannot be taken.
void propagate_constants(Graph& graph, ValueNumbering& values);
// Loop predication: moves invariant checks and range checks before each loop, unless one has failed there before.
void hoist_loop_checks(Graph& graph, ValueNumbering& values);
// Turns small branches that are hard to predict into selects.
void make_conditional_moves(Graph& graph, ValueNumbering& values);

struct Pass {
  enum When : uint8_t { always, with_loops };

  const char* name;  // In the files of --dump-graph, and in the messages of the checker and the tests.
  void (*run)(Graph& graph, ValueNumbering& values);
  When when;
};

// clang-format off
inline constexpr Pass pipeline[] = {
    {"value-numbering",      number_values,           Pass::always},
    {"memory-splitting",     split_memory,            Pass::always},
    {"redundant-loads",      remove_redundant_loads,  Pass::always},
    {"redundant-checks",     remove_redundant_checks, Pass::always},
    {"constant-propagation", propagate_constants,     Pass::always},
    {"loop-invariants",      hoist_loop_checks,       Pass::with_loops},
    {"redundant-checks",     remove_redundant_checks, Pass::with_loops},
    {"constant-propagation", propagate_constants,     Pass::with_loops},
    {"conditional-moves",    make_conditional_moves,  Pass::always},
};
// clang-format on

// Runs the pipeline on a graph that has just been parsed. `after_pass` sees the graph before the first pass and after
// each: the compiler dumps and checks it there, and the tests evaluate it.
void optimize(Graph& graph, ValueNumbering& values, const std::function<void(const char* pass)>& after_pass);

// The first thing that is wrong with the graph, or nothing.
std::string find_fault(const Graph& graph);

}  // namespace vm::opto

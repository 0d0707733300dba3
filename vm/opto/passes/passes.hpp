#pragma once

#include <functional>
#include <string>

#include "opto/graph/graph.hpp"
#include "opto/graph/value_numbering.hpp"

namespace vm::opto {

// The passes. Each takes a swept graph, and leaves one.

// Global value numbering: keeps one node for each value, and applies algebra.
void number_values(Graph& graph, ValueNumbering& values);
// Escape analysis: removes the objects that no other code can reach, with their locks, or moves them to rare paths.
void remove_allocations(Graph& graph, ValueNumbering& values);
// Whether the run allows that. The parser then marks the places where an object could be made later.
bool analyses_escapes();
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
// Deletes counted loops that have no effect.
void delete_dead_loops(Graph& graph, ValueNumbering& values);
// Has vector instructions do most rounds of element-wise loops and of reductions.
void vectorize_loops(Graph& graph, ValueNumbering& values);
// Repeats the bodies of small counted loops.
void unroll_loops(Graph& graph, ValueNumbering& values);
// Removes the safepoint polls of loops that soon end.
void remove_polls(Graph& graph, ValueNumbering& values);
// Moves the constant part of an index into its access.
void fold_addresses(Graph& graph, ValueNumbering& values);

struct Pass {
  // With a clock, a loop's poll charges for each round, so the rounds must stay as they are.
  enum When : uint8_t { always, with_loops, with_uncounted_loops };

  const char* name;  // In the files of --dump-graph, and in the messages of the checker and the tests.
  void (*run)(Graph& graph, ValueNumbering& values);
  When when;
};

// clang-format off
inline constexpr Pass pipeline[] = {
    {"value-numbering",      number_values,           Pass::always},
    {"escape-analysis",      remove_allocations,      Pass::always},
    {"memory-splitting",     split_memory,            Pass::always},
    {"redundant-loads",      remove_redundant_loads,  Pass::always},
    {"redundant-checks",     remove_redundant_checks, Pass::always},
    {"constant-propagation", propagate_constants,     Pass::always},
    {"loop-invariants",      hoist_loop_checks,       Pass::with_loops},
    {"redundant-checks",     remove_redundant_checks, Pass::with_loops},
    {"constant-propagation", propagate_constants,     Pass::with_loops},
    {"conditional-moves",    make_conditional_moves,  Pass::always},
    {"dead-loops",           delete_dead_loops,       Pass::with_uncounted_loops},
    {"vectorization",        vectorize_loops,         Pass::with_uncounted_loops},
    {"unrolling",            unroll_loops,            Pass::with_uncounted_loops},
    {"short-loops",          remove_polls,            Pass::with_uncounted_loops},
    {"addressing",           fold_addresses,          Pass::always},
};
// clang-format on

// Runs the pipeline on a graph that has just been parsed. `after_pass` sees the graph before the first pass and after
// each: the compiler dumps and checks it there, and the tests evaluate it.
void optimize(Graph& graph, ValueNumbering& values, const std::function<void(const char* pass)>& after_pass);

// The first thing that is wrong with the graph, or nothing.
std::string find_fault(const Graph& graph);

}  // namespace vm::opto

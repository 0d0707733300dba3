#pragma once

#include <functional>
#include <string>

#include "opto/graph.hpp"
#include "opto/value_numbering.hpp"

namespace vm::opto {

// Runs the passes below on a graph that has just been parsed.
void optimize(Graph& graph, ValueNumbering& values, const std::function<void(const char* pass)>& after_pass);

// Each takes a swept graph, and leaves one.

// Finds every node's type, assuming the best until it is disproved, and removes the paths that cannot be taken.
void propagate_constants(Graph& graph, ValueNumbering& values);
// Gives each load the latest state of its own class of memory.
void split_memory(Graph& graph, ValueNumbering& values);
// Removes loads of what an earlier load or store has already seen.
void remove_redundant_loads(Graph& graph, ValueNumbering& values);
// Removes checks and branches that earlier ones have settled.
void remove_redundant_checks(Graph& graph, ValueNumbering& values);
// Moves checks out of loops, those of a counter's range too. Code motion then takes what they guard.
// `may_hoist` is asked about each loop's header.
void hoist_loop_checks(Graph& graph, ValueNumbering& values, const std::function<bool(const StateNode&)>& may_hoist);
// Turns small branches that are hard to predict into selects. It comes last, since no other pass knows those.
void make_conditional_moves(Graph& graph, ValueNumbering& values);

// Whether the node can change that class of memory.
bool may_write(const Node& memory, Alias alias);
// What a load finds after a store to its place.
Node* value_after_store(ValueNumbering& values, const AccessNode& store);

// The first thing that is wrong with the graph, or nothing.
std::string find_fault(const Graph& graph);

}  // namespace vm::opto

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "opto/assumptions.hpp"
#include "opto/graph/value_numbering.hpp"

namespace vm::opto {

struct ParseRequest {
  Method& method;
  const LoopEntry* loop_entry;  // For on-stack replacement, or null.
  bool trusts_profile;          // Whether a path that the profile has not seen may become a trap.
};

struct ParseResult {
  size_t inlined_methods = 0;
  bool has_steps = false;  // Some of the methods are in the trace's scope.
  std::vector<Method*> called_linkers;
  std::vector<const Method*> methods;  // All that were parsed, in a run that has Tripwires.
};

// Builds the graph of a method and of what it inlines. It reads the heap, so the thread must be running.
// Throws Refusal.
ParseResult parse(const ParseRequest& request, Graph& graph, ValueNumbering& values, Assumptions& assumptions);

// Why the method can be neither compiled nor inlined, or null.
const char* reason_to_interpret(const Method& method);

}  // namespace vm::opto

#pragma once

#include <functional>

#include "debug/protocol/location.hpp"
#include "debug/values/expression.hpp"
#include "interp/sieve.hpp"

// Turns a condition into a test for compiled code. The scene is one in which the condition was false. It shows what the
// names mean, and which classes to expect.
namespace vm::debugger {

// A weak root for the object, which lasts.
using CellFinder = std::function<const Ref*(Ref)>;

// The bytecode that has just written a watched location.
struct SampleWrite {
  const Location& location;
  Instruction instruction;
  Ref holder;          // Null for a local.
  const Field* field;  // Null for a local or an element.
  Slot* latest;        // The Watcher's copy of a value in the heap, which compiled code keeps up.
};

Sieve sieve_for_breakpoint(const Expression& condition, const Scene& scene, const CellFinder& cell_of);
Sieve sieve_for_watch(const Expression& condition, const Scene& scene, const CellFinder& cell_of,
                      const SampleWrite& write);
size_t count_unknowns(const Sieve& sieve);

}  // namespace vm::debugger

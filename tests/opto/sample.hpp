#pragma once

#include <optional>
#include <string>
#include <vector>

#include "opto/test_vm.hpp"

namespace vm::opto {

// One call of a sample. An argument is a number, `null`, `[1 2 3]` for an int array, `{5}` for a Sample whose count is
// 5, `error` for an Error, or `#0` for the same object as argument 0. observation.hpp gives the form of the outcome.
struct Run {
  std::string arguments;
  std::string outcome;
};

// A static method, assembled as class_builder.hpp says, and its optimised graph. Its class "Sample" has the fields
// `int count` and `Sample next`, a constructor, the getter `final int count()`, and `static native void outside()`,
// which is not linked.
class Sample {
 public:
  // Traps that the method has taken before, by bci. The compiler makes real code for those paths.
  using Traps = std::vector<std::pair<uint32_t, TrapReason>>;

  // Checks that each run has its outcome in the graph after every pass, and in the interpreter.
  Sample(const std::string& descriptor, const std::string& code, const std::vector<Run>& runs = {},
         const Traps& traps = {});

  // Makes and checks the graph again, now that the interpreter has resolved what the runs reach.
  Graph& recompile();

  Method& method() const { return method_; }
  Graph& graph() { return optimized_->graph; }
  // The graph's text before the pass first ran, a line "becomes", and its text after.
  std::string before_and_after(std::string_view pass) const;
  // The first node of that kind, or a later one.
  Node* find(Op op, size_t skipped = 0) const;
  // The outcome of a call, by the graph as it is now.
  std::string evaluate(const std::string& arguments) const { return evaluate(optimized_->graph, arguments); }

 private:
  std::string evaluate(const Graph& graph, const std::string& arguments) const;

  InTestVm vm_;
  Method& method_;
  std::vector<Run> runs_;
  std::optional<OptimizedGraph> optimized_;
  std::vector<std::pair<std::string, std::string>> texts_;  // After each pass.
};

}  // namespace vm::opto

#pragma once

#include <optional>
#include <vector>

#include "opto/graph/node.hpp"

// Code motion may compute a value at any place that its inputs allow. A cast, an integer division and the load of an
// array element are safe only after some test, so they have a control dependence: an input called their guard. It is
//
//   - null, if the types of the operands make the node safe;
//   - a check or a branch's projection, if that one test makes it safe. When the test moves, the node may follow;
//   - otherwise an anchor, which marks a place and stands for all the tests that dominate it. The node never rises
//     above that place.
namespace vm::opto {

// Which input is the guard, if the node has one.
std::optional<size_t> guard_index_of(const Node& node);
// The nodes that have this one as their guard.
std::vector<Node*> guarded_by(const Node* guard);

// A comparison that is known to be true.
struct PassedTest {
  Test test;
  Node* left;
  Node* right;
};

// What is true just after a check, or on one side of an if. Empty for any other control.
std::optional<PassedTest> test_passed_at(const Node* control);
// Whether the node is safe, given the types of its operands and the test that has passed at `control`. With a null
// control, only the types count.
bool is_safe_after(const Node* control, const Node& node);

}  // namespace vm::opto

#pragma once

#include <stdexcept>
#include <string_view>

#include "base/format.hpp"
#include "opto/graph/node.hpp"

namespace vm::opto {

// The graph is wrong, or has a node that the evaluator does not know. The message starts with that node.
struct EvaluationFault : std::runtime_error {
  EvaluationFault(const Node& node, std::string_view text)
      : std::runtime_error(format("{} {}: {}", node.info().name, node.id, text)) {}
};

}  // namespace vm::opto

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/outputs/run_inputs.hpp"
#include "opto/graph/control_flow.hpp"

namespace vm::opto {

// What a node does, such as "if <" or "load Point.x". Names from class files are not escaped.
std::string describe_node(const Node& node);

// Graphviz text. With a schedule, each block is a box around its nodes.
std::string to_dot(const Graph& graph, const ControlFlow* schedule, const std::string& title);

// The files of --dump-graph for one compilation.
class GraphDump {
 public:
  GraphDump(const Method& method, uint32_t compilation, std::string code_name);

  // Writes the next file, or says on standard error why it cannot.
  void write(const Graph& graph, const ControlFlow* schedule, const char* pass);

 private:
  std::string code_name_;
  std::string stem_;
  std::vector<RunInput> inputs_;  // Of the run, which a dump must never overwrite.
  uint32_t passes_ = 0;
};

}  // namespace vm::opto

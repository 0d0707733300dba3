#pragma once

#include <string>

#include "opto/control_flow.hpp"

namespace vm::opto {

// What a node does, such as "if <" or "load Point.x". It holds names from class files as they are.
std::string describe_node(const Node& node);

// Graphviz text. With a schedule, each block is a box around its nodes.
std::string to_dot(const Graph& graph, const ControlFlow* schedule, const std::string& title);

struct DumpName {
  uint32_t compilation;
  uint32_t pass_number;
  const char* pass;
  const Method& method;
  const std::string& code_name;
};

// Writes a file for --dump-graph, or says on standard error why it cannot.
void dump_graph(const Graph& graph, const ControlFlow* schedule, const DumpName& name);

}  // namespace vm::opto

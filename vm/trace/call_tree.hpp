#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "trace/output_file.hpp"

namespace vm {

// Steps by call stack.
struct CallTree {
  uint64_t own_steps = 0;
  std::map<std::string, CallTree> callees;  // By name, escaped already.
};

// A line for each stack, "outer;inner 12", as flamegraph.pl and speedscope read.
void write_collapsed_stacks(const CallTree& root, OutputFile& file);
// `subtitle` is escaped already, except for XML.
void write_flame_graph(const CallTree& root, const std::string& subtitle, OutputFile& file);

}  // namespace vm

#pragma once

#include <string>
#include <vector>

#include "debug/dap/breakpoint_table.hpp"
#include "debug/dap/disassembly.hpp"
#include "debug/dap/source_table.hpp"
#include "debug/dap/variables.hpp"

namespace vm::debugger::dap {

// Answers the requests that set breakpoints. Each is read whole before anything changes.
class BreakpointRequests {
 public:
  BreakpointRequests(Engine& engine, BreakpointTable& table) : engine_(engine), table_(table) {}

  Json set_lines(const Arguments& arguments, SourceTable& sources, const Conventions& conventions);
  Json set_functions(const Arguments& arguments);
  Json set_instructions(const Arguments& arguments, Disassembly& disassembly);
  Json set_exceptions(const Arguments& arguments);
  Json set_data(const Arguments& arguments);
  // Answers `dataBreakpointInfo`. The id stands for the place in the heap or the frame, so it outlasts the stop.
  Json offer_data(const Variables::Named& value, const std::string& name);

 private:
  struct Offer {
    Location location;
    std::string text;
  };

  BreakpointTable::Wish wish_at(const std::string& place);
  const Offer& offer(const std::string& id) const;

  Engine& engine_;
  BreakpointTable& table_;
  std::vector<Offer> offers_;
};

}  // namespace vm::debugger::dap

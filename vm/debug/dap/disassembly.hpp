#pragma once

#include <string>
#include <vector>

#include "debug/dap/source_table.hpp"
#include "debug/engine/engine.hpp"

namespace vm::debugger::dap {

// The protocol knows instructions only by address. So each method that the editor is shown gets a stretch of made-up
// addresses, in the middle of which is its bytecode.
class Disassembly {
 public:
  struct Instruction {
    MethodName method;
    uint32_t bci = 0;
  };

  Disassembly(Engine& engine, SourceTable& sources) : engine_(engine), sources_(sources) {}

  std::string address_of(const FrameView& frame);
  // Throws BadCommand unless an instruction begins there.
  Instruction instruction_at(const std::string& address, int64_t offset);
  // Answers `disassemble`.
  Json rows(const Arguments& arguments);

 private:
  struct Listing {
    MethodName method;
    std::string name;
    bool is_from_jdk = false;
    uint64_t start = 0;  // The address of bci 0.
    std::vector<InstructionView> instructions = {};
  };

  // With the distance from the listing's start.
  std::pair<const Listing&, int64_t> find(const std::string& address);

  Engine& engine_;
  SourceTable& sources_;
  std::vector<Listing> listings_;
};

}  // namespace vm::debugger::dap

#pragma once

#include <optional>
#include <string>

#include "debug/dap/client.hpp"
#include "debug/dap/source_table.hpp"
#include "debug/engine/engine.hpp"

// What is typed in the editor's debug console: an expression, or a command for which the protocol has no request.
namespace vm::debugger::dap {

struct ConsoleLine {
  enum class Command : uint8_t { print, origin, go_to, help };

  static ConsoleLine parse(const std::string& typed);

  Command command = Command::print;
  std::string argument;
};

extern const char* const console_help;

// Sends the chain as output, each line a link to its source, and returns what to do next.
std::string show_origin(const Origin& origin, Client& client, SourceTable& sources);

// Answers `completions`.
Json complete(const Arguments& arguments, const Conventions& conventions, Engine& engine, FrameId frame);

}  // namespace vm::debugger::dap

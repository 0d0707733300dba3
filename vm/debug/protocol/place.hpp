#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "debug/protocol/position.hpp"

namespace vm::debugger {

// Where a breakpoint is. debug/places/ makes one from the user's words, and finds it in a method.
struct Place {
  enum class Kind : uint8_t { bci, line, exception };

  bool operator==(const Place&) const = default;

  Kind kind = Kind::bci;
  std::string pattern;        // Of methods, of a source file, or of an exception's classes.
  uint64_t number = 0;        // The bci or the line.
  bool is_in_library = true;  // False if the pattern means only classes that are not the JDK's.
  // Empty, or which of several source files of one name is meant, as a SourceLine has its path.
  std::string source_path = {};
  std::optional<MethodName> method = {};  // In place of the pattern, exactly this one.
};

}  // namespace vm::debugger

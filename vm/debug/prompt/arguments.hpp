#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The parts of a command's text. Each function can throw BadCommand.
namespace vm::debugger::prompt {

struct FirstWord {
  std::string word;
  std::string rest;
};

struct Conditioned {
  std::string subject;
  std::string condition;  // Empty if there is none.
};

FirstWord split_first_word(const std::string& text);
// SUBJECT [if CONDITION]
Conditioned split_condition(const std::string& text);
uint64_t number_in(const std::string& argument, uint64_t least, std::optional<uint64_t> if_empty = {});

}  // namespace vm::debugger::prompt

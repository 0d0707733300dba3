#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/settings/options.hpp"

namespace vm {

// One use of an option.
struct OptionUse {
  std::string word;  // As the user wrote it.
  std::string value;
  FlagOrigin origin = FlagOrigin::command_line;
};

enum class OptionValue { none, required, optional };

// An option with two dashes takes its value after "=". With one dash, the value is the rest of the word.
struct OptionRow {
  std::string_view name;
  OptionValue value;
  void (*apply)(Options& chosen, const OptionUse& use);  // Throws OptionError.
  const char* value_name = "";
  const char* help = nullptr;  // Null leaves it out of the help.

  bool is_long() const { return name.starts_with("--"); }
};

// For the rows' functions. All but the last throw OptionError.
[[noreturn]] void reject(const OptionUse& use, std::string_view cause, std::string_view way_out);
uint64_t positive_number(const OptionUse& use, uint64_t largest, std::string_view what);
size_t byte_size(const OptionUse& use, size_t unit = 1);
void warn_of_ignored(Options& chosen, const OptionUse& use, std::string_view cause);

// A decimal or hexadecimal number, perhaps with k, m, g or t after it.
std::optional<size_t> size_in(std::string_view text);
std::optional<double> real_in(std::string_view text);

// Where two rows match a word, the first counts. Most -XX flags have no row, but one in hotspot_flag_table.hpp.
std::span<const OptionRow> option_table();

}  // namespace vm

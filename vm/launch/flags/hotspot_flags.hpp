#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "launch/flags/hotspot_flag_table.hpp"

// Setting and reading the flags of the table.
namespace vm {

// The flag that a word such as -XX:+Name or -XX:Name=value sets. Null if there is none that is written so.
const HotSpotFlag* flag_set_by(std::string_view word);
// The value in such a word.
std::string flag_value_in(std::string_view word);
// For a word that sets none: the most similar that would.
std::string nearest_flag_word(std::string_view word);

// Notes the value, and acts on it or adds a warning, as the flag's class says. Throws OptionError.
void set_flag(Options& chosen, const HotSpotFlag& flag, const OptionUse& use);
// The same for a name that is in the table.
void set_flag(Options& chosen, std::string_view name, const OptionUse& use);
// Null if the user has not set it.
const GivenFlag* given_flag(const Options& chosen, std::string_view name);
// For an honoured switch.
bool is_flag_on(const Options& chosen, std::string_view name);

// A flag's value in the running VM. A number is in decimal, without a unit.
struct FlagReading {
  std::string_view name;
  FlagClass kind;
  FlagType type;
  std::string value;
  FlagOrigin origin;
  bool is_ergonomic;  // The VM worked it out.
};

// Nothing for an unknown name, or a tuning flag that has no value.
std::optional<FlagReading> read_flag(const RunningVm& vm, std::string_view name);
// In order of name.
std::vector<FlagReading> read_all_flags(const RunningVm& vm);

// -XX:+Name or -XX:Name=value.
std::string flag_word(std::string_view name, FlagType type, std::string_view value);

}  // namespace vm

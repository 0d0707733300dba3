#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "launch/options/option_table.hpp"

namespace vm {

inline constexpr std::string_view flag_prefix = "-XX:";

enum class FlagClass {
  honoured,
  tuning,  // It cannot change a result, so any value is accepted quietly.
  fixed,   // It could, but this VM has only one setting. Asking for another gets a warning.
};

// A list keeps all the values that it is given. Of any other flag, the last counts.
enum class FlagType { boolean, integer, real, text, list };

// What the boot has made of the options.
struct RunningVm {
  const Options& chosen;
  size_t max_heap;
  size_t initial_heap;
  bool compiles;
};

// One of the -XX flags of HotSpot 17, 21 or 25.
struct HotSpotFlag {
  std::string_view name;
  FlagType type;
  // The default of an honoured flag, and this VM's only value for another. Most tuning flags have none.
  std::optional<std::string_view> value;
  // Null for an honoured flag that has a row in option_table(), or is looked up by name where it acts.
  void (*apply)(Options& chosen, const OptionUse& use) = nullptr;
  // For a value that other options or the machine can decide.
  uint64_t (*measure)(const RunningVm& vm) = nullptr;
  FlagClass kind = FlagClass::honoured;
};

std::span<const HotSpotFlag> honoured_flags();
// The tuning flags and the fixed ones.
const std::vector<HotSpotFlag>& unhonoured_flags();

}  // namespace vm

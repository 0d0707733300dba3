#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "base/settings/options.hpp"

namespace vm {

// One of HotSpot's -XX flags, as HotSpotDiagnosticMXBean shows it.
struct ManagedFlag {
  using Value = std::variant<bool, int64_t, double, std::string>;

  std::string_view name;
  Value value;
  FlagOrigin origin;
  bool is_ergonomic;  // The VM worked it out.
};

}  // namespace vm

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/settings/options.hpp"

namespace vm {

// The way by which a request has come: a management bean, or the attach socket.
enum class Requester { bean, tool };

// One of HotSpot's -XX flags, as HotSpotDiagnosticMXBean and the JDK's tools show it.
struct ManagedFlag {
  using Value = std::variant<bool, int64_t, double, std::string>;

  std::string_view name;
  Value value;
  std::string text;  // The value as it is printed. A list has a line for each item.
  const char* type_label;
  const char* class_label;
  FlagOrigin origin;
  bool is_ergonomic;                      // The VM worked it out.
  std::optional<Requester> changer = {};  // Who has changed it since the start.
};

// Those of the launch, with what has been changed since.
std::vector<ManagedFlag> current_flags();
HeapDumpOptions heap_dump_options();
// Unlike the above it does not allocate, so it can be asked when memory has run out.
bool dumps_heap_on_out_of_memory();
// Returns why it cannot be done, or "".
std::string change_flag(std::string_view name, const std::string& text, Requester changer);

}  // namespace vm

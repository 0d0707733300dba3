#include "launch/managed_flags.hpp"

#include <cstdlib>

#include "launch/flags/hotspot_flags.hpp"

namespace vm {
namespace {

ManagedFlag::Value typed_value(const FlagReading& flag) {
  switch (flag.type) {
    case FlagType::boolean: return flag.value == "true";
    case FlagType::integer: return static_cast<int64_t>(std::strtoull(flag.value.c_str(), nullptr, 10));
    case FlagType::real: return real_in(flag.value).value_or(0);
    case FlagType::text:
    case FlagType::list: break;
  }
  return flag.value;
}

}  // namespace

std::vector<ManagedFlag> read_managed_flags(const RunningVm& vm) {
  std::vector<ManagedFlag> flags;
  for (const FlagReading& flag : read_all_flags(vm)) {
    flags.push_back({flag.name, typed_value(flag), flag.origin, flag.is_ergonomic});
  }
  return flags;
}

}  // namespace vm

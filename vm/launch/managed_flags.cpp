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

const char* type_label(FlagType type) {
  switch (type) {
    case FlagType::boolean: return "bool";
    case FlagType::integer: return "intx";
    case FlagType::real: return "double";
    case FlagType::text: return "ccstr";
    case FlagType::list: break;
  }
  return "ccstrlist";
}

const char* class_label(FlagClass kind) {
  switch (kind) {
    case FlagClass::tuning: return "{product tuning}";
    case FlagClass::fixed: return "{product fixed}";
    case FlagClass::honoured: break;
  }
  return "{product}";
}

}  // namespace

std::vector<ManagedFlag> read_managed_flags(const RunningVm& vm) {
  std::vector<ManagedFlag> flags;
  for (const FlagReading& flag : read_all_flags(vm)) {
    flags.push_back({flag.name, typed_value(flag), flag.value, type_label(flag.type), class_label(flag.kind),
                     flag.origin, flag.is_ergonomic});
  }
  return flags;
}

}  // namespace vm

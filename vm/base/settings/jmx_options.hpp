#pragma once

#include <algorithm>
#include <string_view>

#include "base/settings/options.hpp"

// As on HotSpot, any property with this prefix adds the JMX agent's module and starts the agent, which then reads them.
namespace vm {

inline constexpr std::string_view jmx_property_prefix = "com.sun.management";
inline constexpr const char* jmx_agent_module = "jdk.management.agent";

inline bool adds_jmx_agent_module(const Options& chosen) {
  return std::ranges::any_of(chosen.properties, [](const auto& property) {
    return property.first.starts_with("jdk.module.addmods.") && property.second == jmx_agent_module;
  });
}

}  // namespace vm

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/settings/releases.hpp"
#include "base/settings/service_options.hpp"
#include "jdk/management/flags.hpp"
#include "jdk/management/tools.hpp"
#include "service/attach/command_arguments.hpp"

namespace vm {

struct CommandCall {
  CommandArguments arguments;
  Requester requester;
};

struct DiagnosticCommand {
  enum Traits : uint8_t {
    // It runs no Java code, and throws nothing. A recording holds what it prints, and a replay does not run it.
    plain = 0,
    runs_java = 1,
    not_in_bean = 2,
  };

  CommandDescription about;
  std::string (*run)(const CommandCall& call);  // On a running thread. Returns what to print.
  uint8_t traits = plain;
  Releases releases = {};
};

// In order of name.
std::span<const DiagnosticCommand> command_table();

// What these commands share with the attach protocol's own operations.
std::string heap_dump_report(const std::string& path, bool only_live, bool overwrites,
                             std::optional<int64_t> gzip_level);
std::string system_properties_text();
std::string agent_properties_text();
// It starts with the label if the agent has run and thrown nothing.
inline constexpr std::string_view agent_code_label = "return code: ";
std::string load_agent_and_report(const AgentOption& agent);

}  // namespace vm

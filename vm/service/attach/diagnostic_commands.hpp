#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/attach/command_table.hpp"

// Finding, running and describing the commands of the table.
namespace vm {

std::vector<const DiagnosticCommand*> commands_for(Requester requester);

// On a running thread. Returns what it prints. Throws CommandError or JavaException.
std::string run_diagnostic_command(std::string_view line, Requester requester);

std::string list_commands(Requester requester, bool with_descriptions);
std::string describe_command(std::string_view name, Requester requester);

}  // namespace vm

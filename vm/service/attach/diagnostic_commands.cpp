#include "service/attach/diagnostic_commands.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/spelling.hpp"
#include "runtime/recording.hpp"

namespace vm {
namespace {

const DiagnosticCommand& nearest_command(std::string_view name, Requester requester) {
  return *std::ranges::min(commands_for(requester), {}, [&](const DiagnosticCommand* command) {
    return spelling_distance(name, command->about.name);
  });
}

std::string parameter_line(const CommandParameter& parameter) {
  return format("\t{} : {}{} ({}, {})\n", parameter.name,
                parameter.form == CommandParameter::Form::required ? " " : "[optional] ", parameter.description,
                parameter.type_name(),
                parameter.default_value != nullptr ? parameter.default_value : "no default value");
}

std::string syntax_text(const CommandDescription& command) {
  std::string usage;
  std::string arguments;
  std::string named;
  for (const CommandParameter& parameter : command.parameters) {
    if (parameter.form == CommandParameter::Form::required) usage += format(" <{}>", parameter.name);
    if (parameter.form == CommandParameter::Form::optional) usage += format(" [<{}>]", parameter.name);
    (parameter.form == CommandParameter::Form::option ? named : arguments) += parameter_line(parameter);
  }
  return format("Syntax : {}{}{}\n{}{}", command.name, named.empty() ? "" : " [options]", usage,
                arguments.empty() ? "" : "\nArguments:\n" + arguments,
                named.empty() ? "" : "\nOptions: (each is written <key> or <key>=<value>)\n" + named);
}

std::string_view without_spaces(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

}  // namespace

std::vector<const DiagnosticCommand*> commands_for(Requester requester) {
  std::vector<const DiagnosticCommand*> commands;
  for (const DiagnosticCommand& command : command_table()) {
    const bool is_hidden = requester == Requester::bean && (command.traits & DiagnosticCommand::not_in_bean) != 0;
    if (command.releases && !is_hidden) commands.push_back(&command);
  }
  return commands;
}

std::string run_diagnostic_command(std::string_view line, Requester requester) {
  line = without_spaces(line);
  if (line.empty() || line.starts_with('#')) return "";
  // The bean checks the permission of one command.
  if (line.find('\n') != std::string_view::npos) throw CommandError("A diagnostic command must be one line.");
  const std::string_view name = line.substr(0, line.find_first_of(" \t"));
  const std::string_view rest = without_spaces(line.substr(name.size()));
  const DiagnosticCommand& command = nearest_command(name, requester);
  if (name != command.about.name) {
    throw CommandError(format("Unknown diagnostic command '{}'. The nearest is {}, and 'help' lists them all.",
                              printable(name), command.about.name));
  }
  if (rest == "-h" || rest == "-help" || rest == "--help") return describe_command(name, requester);
  const CommandCall call{{command.about.parameters, rest}, requester};
  if ((command.traits & DiagnosticCommand::runs_java) != 0) return command.run(call);
  return recorded_text([&] { return command.run(call); });
}

std::string list_commands(Requester requester, bool with_descriptions) {
  std::string text = "The following commands are available:\n";
  for (const DiagnosticCommand* command : commands_for(requester)) {
    text += format("{}\n", command->about.name);
    if (with_descriptions) text += format("\t{}\n\n", command->about.description);
  }
  return text + "\nFor more information about a specific command use 'help <command>'.\n";
}

std::string describe_command(std::string_view name, Requester requester) {
  const CommandDescription& command = nearest_command(name, requester).about;
  if (name != command.name)
    return format("There is no command '{}'. The nearest is {}.\n", printable(name), command.name);
  return format("{}\n{}\n\nImpact: {}\n\n{}", name, command.description, command.impact, syntax_text(command));
}

}  // namespace vm

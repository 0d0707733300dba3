#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "jdk/management/tools.hpp"

namespace vm {

// A diagnostic command that is miswritten. Its user sees an IllegalArgumentException.
struct CommandError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What follows a diagnostic command's name: words of the form NAME, NAME=VALUE or VALUE. Single or double quotes keep
// spaces and equals signs in a value.
class CommandArguments {
 public:
  // Throws CommandError.
  CommandArguments(std::span<const CommandParameter> parameters, std::string_view text);

  std::span<const CommandParameter> parameters() const { return parameters_; }
  bool has(std::string_view name) const { return given_.contains(name); }
  // These give the parameter's default if it is not there.
  std::string text(std::string_view name) const;
  bool is_on(std::string_view name) const { return text(name) == "true"; }
  int64_t number(std::string_view name) const;

 private:
  void set(const CommandParameter& parameter, std::string value);

  std::span<const CommandParameter> parameters_;
  std::map<std::string_view, std::string> given_;
};

}  // namespace vm

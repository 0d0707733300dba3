#pragma once

#include <fmt/core.h>

#include <string>

namespace vm {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

// fmt::format, compiled once into the VM so that libfmt is not needed at run time.
template <typename... Args>
std::string format(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}

}  // namespace vm

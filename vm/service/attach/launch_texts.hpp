#pragma once

#include <string>
#include <string_view>

// How the VM was started, as the tools print it.
namespace vm {

// The value that the command line or the launcher gave, or "".
std::string given_property(std::string_view name);
std::string vm_arguments_text();

}  // namespace vm

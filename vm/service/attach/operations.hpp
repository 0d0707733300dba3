#pragma once

#include <array>
#include <string>
#include <string_view>

#include "service/attach/attach_socket.hpp"

namespace vm {

// One that is not given is empty.
using OperationArguments = std::array<std::string, 3>;

// An operation of the attach protocol, on a running thread.
Reply perform_operation(std::string_view name, const OperationArguments& arguments);

}  // namespace vm

#pragma once

#include <string>
#include <vector>

#include "object/method.hpp"

namespace vm::opto {

// Whether one of the globs of --print-assembly or of --dump-graph names a method that is being compiled.
bool is_shown(const std::vector<std::string>& globs, const Method& method);

}  // namespace vm::opto

#pragma once

#include <vector>

#include "results.hpp"
#include "subjects.hpp"

namespace vm::bench {

// Times and counts each subject on each contender. Throws OptionError, CommandError and Interrupted.
Results measure(const Request& request, const std::vector<Subject>& subjects);

}  // namespace vm::bench

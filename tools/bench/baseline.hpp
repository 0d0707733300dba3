#pragma once

#include <string>
#include <vector>

#include "results.hpp"
#include "subjects.hpp"

namespace vm::bench {

// Reads what `vm bench --json` wrote about these subjects. Throws CommandError, also if it has none of them.
Baseline read_baseline(const std::string& path, const std::vector<Subject>& subjects);

}  // namespace vm::bench

#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace vm::bench {

// The format of docs/bench.md. Within a version, a key may be added, but never changed or taken away.
std::string json_report(const Results& results, const std::vector<std::string>& warnings);

// The text as JSON holds it: bytes that are not UTF-8 are replaced.
std::string valid_utf8(const std::string& text);

}  // namespace vm::bench

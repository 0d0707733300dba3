#pragma once

#include <span>
#include <string>

#include "base/outputs/run_inputs.hpp"
#include "results.hpp"

namespace vm::bench {

// Changes no file. Throws OptionError and CommandError.
void require_writable_chart(const std::string& path, std::span<const RunInput> inputs);

// An SVG picture of nanoseconds a bytecode. Throws CommandError.
void write_chart(const std::string& path, const Results& results);

}  // namespace vm::bench

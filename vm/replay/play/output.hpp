#pragma once

#include <string_view>

#include "replay/format/events.hpp"

// The only effect that a replay has: it writes to standard output and standard error.
namespace vm::replay {

void print_replayed(int descriptor, std::string_view bytes);
// Throws BadRecording.
void print_replayed(const Event& output);

}  // namespace vm::replay

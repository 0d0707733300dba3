#pragma once

#include <memory>
#include <string>

#include "interp/stream.hpp"
#include "interp/translator/operation.hpp"

namespace vm {

// From verified bytecode to operations. Loads no class, and reaches no safepoint.
Program translate(Method& method, TranslationMode mode);
// Saves the dispatches of jumps: copies short blocks in their place, and inverts loops. Part of a folding translate().
void shorten_jumps(Program& program);

// The variant that each operation of a run gets: a value goes by the top-of-stack register to the next, if it can.
std::vector<Variant> choose_variants(const std::vector<Operation>& operations, TranslationMode mode);
std::unique_ptr<Stream> encode(const Program& program);
// One line for each operation, such as "iadd slot1, slot2 -> slot3", and for each label.
std::string listing(const Program& program);

}  // namespace vm

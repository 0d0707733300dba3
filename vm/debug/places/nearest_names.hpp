#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// What is offered for a name that is not found.
namespace vm::debugger {

inline constexpr size_t most_offers = 3;

// The few that the least change would make of `typed`, if that is small enough for a slip of the hand.
std::vector<std::string> nearest_names(std::string_view typed, const std::vector<std::string>& names);
// " Did you mean `a` or `b`?", escaped. Empty if there are none.
std::string offer_of(const std::vector<std::string>& names);

}  // namespace vm::debugger

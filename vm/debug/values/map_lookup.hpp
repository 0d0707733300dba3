#pragma once

#include <optional>

#include "debug/values/collection_view.hpp"

namespace vm::debugger {

// The value for a key, without calling equals(). Strings and boxes match by content, and other objects by identity.
// Failing that, a number matches an equal one of another type, and a string literal the enum constant of that name.
// In an IdentityHashMap, only a literal or a primitive matches by content.
std::optional<Evaluated> value_for_key(const CollectionView& map, const Evaluated& key);

}  // namespace vm::debugger

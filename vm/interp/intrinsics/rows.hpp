#pragma once

#include "interp/intrinsics/intrinsic.hpp"

// The intrinsics of all supported releases, in a file for each subject. A row whose method a release lacks is never
// found there.
namespace vm::intrinsic_body {

using E = Expansion;
using Rows = std::span<const Intrinsic>;

inline constexpr std::string_view any = "*";
inline constexpr bool like_native = true;

// A heading: the rows up to the next one are methods of this class.
constexpr Intrinsic of_class(std::string_view name) { return {.name = name, .descriptor = ""}; }
constexpr bool is_heading(const Intrinsic& row) { return row.descriptor.empty(); }

Rows object_rows();
Rows number_rows();
Rows big_integer_rows();
Rows crypto_rows();
Rows string_rows();
Rows array_rows();
Rows unsafe_rows();

// False for a row that the release in use should do without, although it has the method.
bool suits_release(const Intrinsic& row);

}  // namespace vm::intrinsic_body

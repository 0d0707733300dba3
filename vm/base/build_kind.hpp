#pragma once

namespace vm {

// A product build has no tracer, counters or code comments.
inline constexpr bool is_product = CODELET_PRODUCT != 0;

}  // namespace vm

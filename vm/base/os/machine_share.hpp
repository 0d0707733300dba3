#pragma once

#include <cstddef>
#include <cstdint>

// How much of the machine the process may use. Its control group counts, unless options() says otherwise.
namespace vm {

size_t available_memory();
// It follows a change of the affinity or of the quota.
int32_t available_processors();
// Whether the control group leaves less than the machine has.
bool is_limited_by_control_group();

}  // namespace vm

#pragma once

#include "object/klass.hpp"

namespace vm {

// The library has tiers of its own: it replaces a method handle's or a reflective call's code after so many calls. With
// --measure-costs each call must cost the same, so this sets those thresholds once their class is initialised. The
// program sees no system property for them. Other runs keep the tiers, since their work takes identity hashes.
void even_out_library_tiers(Klass* klass);

}  // namespace vm

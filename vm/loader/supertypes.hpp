#pragma once

#include "object/klass.hpp"

namespace vm {

// Steps 3 and 4 of JVMS 5.3.5. Both throw JavaException.

// Fills in `super` and `interfaces`, and detects circularity.
void load_supertypes(LoaderData& loader, ClassDefinition& definition);
// Kinds, access, sealing and final methods.
void check_supertypes(LoaderData& loader, const ClassDefinition& definition);

}  // namespace vm

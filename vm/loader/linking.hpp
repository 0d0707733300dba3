#pragma once

#include "object/klass.hpp"

namespace vm {

// Verifies and prepares the class and its supertypes, once (JVMS 5.4). Throws JavaException.
void link_class(Klass* klass);

}  // namespace vm

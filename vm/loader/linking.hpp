#pragma once

#include "object/klass.hpp"

namespace vm {

// Verifies and prepares the class and its supertypes, once (JVMS 5.4). Throws JavaException.
void link_class(Klass* klass);

// For a redefinition, of the boot loader's classes too. Throws JavaException.
void verify_other_version(Klass* klass, const ClassFile& file);

}  // namespace vm

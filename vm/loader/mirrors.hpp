#pragma once

#include "object/klass.hpp"

namespace vm {

// Gives the class its Class object, with its loader, module and component type. Before java.lang.Class is loaded
// this does nothing and returns null.
Handle create_mirror(Klass* klass);

}  // namespace vm

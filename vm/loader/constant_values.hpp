#pragma once

#include "object/klass.hpp"

namespace vm {

// Gives the static fields what their ConstantValue attributes say. That is part of initialising the class, but a
// debugger may look at the final ones earlier. Throws JavaException.
enum class Statics : bool { final_ones, all };
void set_constant_values(Klass* klass, Statics which);

}  // namespace vm

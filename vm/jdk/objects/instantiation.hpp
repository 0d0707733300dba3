#pragma once

#include "object/klass.hpp"
#include "object/known_library.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"

namespace vm {

// An instance with all its fields zero, for the VM to fill.
inline Handle new_blank(Klass* klass) {
  initialize_class(klass);
  return new_instance(klass);
}

// An instance on which no constructor has run, of a class that the program named. Initialises the class.
inline Handle instantiate(Klass* klass) {
  if (!klass->has_file() || klass->flags().has(AccessFlags::abstract | AccessFlags::interface)) {
    throw_new(known::InstantiationException, klass->external_name());
  }
  if (klass->shape == Shape::mirror) throw_new(known::IllegalAccessException, klass->external_name());
  initialize_class(klass);
  return new_instance(klass);
}

}  // namespace vm

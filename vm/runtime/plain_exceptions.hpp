#pragma once

#include <cstdint>

#include "object/handle.hpp"

// The exceptions that instructions raise. Their constructors only store a message and fill in the stack trace. So the
// first of each class is kept as a *prototype*, and later ones are copies of that, for which no Java code runs.
namespace vm {

enum class PlainException : uint8_t { null_pointer, index, arithmetic, cast, array_store, negative_size };

// As new_exception(). `message` is a String, or null.
Handle new_plain_exception(PlainException kind, Handle message = {});
// Leaves a new one pending, which saves the microseconds of a C++ throw.
void raise_plain_exception(PlainException kind, Handle message);

// Null until one has been raised, and wherever the constructors must run: with a clock, or where an agent could tell.
// The program must never get hold of it.
Ref prototype_of(PlainException kind);

}  // namespace vm

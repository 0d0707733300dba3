#pragma once

namespace vm {

// Opens the runtime image of options().jdk, loads Object, Class and String, and makes the primitive classes, all with
// their Class objects. Needs the heap, a running Thread and Method::first_call_entry; runs no Java code.
// Throws std::runtime_error, with a message for the user, if the image cannot be read.
void load_first_classes();

}  // namespace vm

#pragma once

#include "loader/effort.hpp"
#include "object/klass.hpp"

namespace vm {

// JVMS 5.4.4. A class whose claim to a host is not upheld is its own host.
Klass* nest_host_of(Klass* klass, Effort effort = Effort::full);
bool are_nestmates(Klass* first, Klass* second, Effort effort = Effort::full);

// For nest and permitted-subclass lists, whose faults are ignored: null for any but a VirtualMachineError.
Klass* resolve_class_or_null(Klass* from, uint16_t index);

}  // namespace vm

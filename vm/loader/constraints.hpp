#pragma once

#include <string_view>

#include "loader/effort.hpp"
#include "object/klass.hpp"

namespace vm {

// Loading constraints (JVMS 5.3.4). A violation is a LinkageError.

// Only the boot and platform loaders may define these, so they mean one class everywhere and need no constraints.
inline bool is_reserved_name(std::string_view class_name) { return class_name.starts_with("java/"); }

// Enters the class under its name. Returns the one that the loader had already, if any.
Klass* record_class(LoaderData& loader, Klass* klass);

bool needs_constraints(Symbol descriptor);

// Each makes the classes that the member's descriptor names the same for both loaders. False on giving up.
bool constrain_access(Klass* from, const Field& field, Effort effort);
bool constrain_call(Klass* from, const Method& method, Effort effort);
void constrain_override(const Method& method, const Method& overridden);

}  // namespace vm

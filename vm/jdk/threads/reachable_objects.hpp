#pragma once

#include <functional>

#include "object/object.hpp"

namespace vm {

// Visits once each object that is strongly reachable from a root or a loaded class. The world is stopped.
void for_each_reachable_object(const std::function<void(Object*)>& visit);

}  // namespace vm

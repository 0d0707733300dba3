#pragma once

#include <functional>

#include "object/object.hpp"

// For those who look at the whole heap.
namespace vm {

// Collects as System.gc() does, and calls `inspect` before the world runs on. Does neither, and returns false, if a JNI
// critical region keeps the collector out.
bool collect_garbage_and_then(const std::function<void()>& inspect);

// While the world is stopped. Dead objects that have not been collected yet are visited too; their fields are valid.
void for_each_object(const std::function<void(Object*)>& visit);

}  // namespace vm

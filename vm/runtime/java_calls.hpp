#pragma once

#include <initializer_list>
#include <span>

#include "object/class_provider.hpp"
#include "object/method.hpp"
#include "object/selector.hpp"
#include "object/value.hpp"

namespace vm {

// `arguments` has the receiver, then one Value for each parameter. All of these throw JavaException.

// Calls exactly `method`, after initialising the class of a static one.
Value call_java(Method* method, std::span<const Value> arguments);
// Calls what the receiver's class has for `method`, which may be an interface's, or final, or private.
Value call_virtual(Method* method, std::span<const Value> arguments);
// Makes an instance of the constructor's class. `arguments` has no receiver.
Handle construct(Method* constructor, std::span<const Value> arguments);

inline Value call_java(Method* method, std::initializer_list<Value> arguments = {}) {
  return call_java(method, std::span(arguments.begin(), arguments.size()));
}
inline Value call_virtual(Method* method, std::initializer_list<Value> arguments) {
  return call_virtual(method, std::span(arguments.begin(), arguments.size()));
}
inline Handle construct(Method* constructor, std::initializer_list<Value> arguments = {}) {
  return construct(constructor, std::span(arguments.begin(), arguments.size()));
}

// What a virtual call of `method` on such a receiver runs.
Method* select_virtual(Klass* receiver, Method* method);

}  // namespace vm

#pragma once

#include "object/klass.hpp"
#include "object/known_reflection.hpp"
#include "object/method.hpp"

// The methods of the class library that a walk of the stack treats specially.
namespace vm {

// By name, since the compiler asks too, and must not load a class.
inline bool is_method_accessor(const Klass* klass) {
  while (klass != nullptr && klass->name() != known::MethodAccessorImpl.name()) klass = klass->super();
  return klass != nullptr && klass->loader().is_boot();
}

// It only passes a reflective or method-handle call on, so it is nobody's caller.
inline bool is_plumbing(const Method& method) {
  const Klass* holder = method.holder();
  if (holder->package() == "jdk/internal/reflect"_symbol) return is_method_accessor(holder);
  if (holder->name() == "java/lang/reflect/Method"_symbol) return method.name() == "invoke"_symbol;
  return method.is_compiled_lambda_form();
}

// The frame of a doPrivileged. The security manager reads its locals, so it must stay interpreted.
inline bool is_privilege_boundary(const Method& method) {
  return method.name() == "executePrivileged"_symbol && method.holder()->name() == "java/security/AccessController";
}

}  // namespace vm

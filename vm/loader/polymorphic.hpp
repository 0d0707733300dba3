#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "object/klass.hpp"

namespace vm {

// Signature-polymorphic methods (JVMS 2.9.3).

bool is_signature_polymorphic(const Method& method);
// The one of that name that the class declares, or null.
Method* find_polymorphic_method(const Klass* klass, Symbol name);

// For invokeBasic and the linkTo methods, the VM's stand-in that takes such arguments. Null for those that Java links.
Method* linker_method(const Method& polymorphic, Symbol descriptor);

struct LinkerMethod {
  MethodInfo info;
  std::unique_ptr<Method> method;
};

// The stand-ins that have been made.
struct LinkerMethods {
  std::mutex mutex;
  std::map<std::pair<Linker, const char*>, LinkerMethod> by_descriptor;
};

}  // namespace vm

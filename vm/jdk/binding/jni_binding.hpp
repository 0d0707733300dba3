#pragma once

#include <mutex>
#include <set>

#include "arch/native_call.hpp"
#include "bytecode/basic_type.hpp"
#include "object/method.hpp"

namespace vm {

// A native method's C function, and how to call it. Method::native_function points to one.
struct JniBinding {
  static const JniBinding* of(const Method& method) {
    return static_cast<const JniBinding*>(method.native_function.load(std::memory_order_acquire));
  }

  bool operator<(const JniBinding& other) const;

  void* function;
  bool is_static;
  BasicType result_type;
  NativeSignature signature;
};

// A thread may still be calling through a binding that RegisterNatives has replaced. So none is freed, and equal ones
// are shared.
class JniBindings {
 public:
  // A value for the method's native_function.
  void* binding_for(const Method& method, void* function);

 private:
  std::mutex mutex_;
  std::set<JniBinding> bindings_;
};

}  // namespace vm

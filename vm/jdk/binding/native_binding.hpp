#pragma once

#include <unordered_map>

#include "jdk/binding/jni_binding.hpp"
#include "object/method.hpp"
#include "runtime/builtin.hpp"

namespace vm {

// Finds what runs when a native method is called: a Builtin, or else a C function of a library.
class Natives final : public NativeBinder {
 public:
  // Opens the JDK's libjava, which no Java code loads. Throws std::runtime_error with a message for the user.
  Natives();

  NativeInvoker bind(const Method& method) const override;
  // The method's C function: the one registered, or else the one that its name finds. Throws UnsatisfiedLinkError.
  const JniBinding& jni_binding_of(Method* method) const;
  // For RegisterNatives. A null function has the method's name looked up again.
  void set_jni_function(Method& method, void* function) const;
  void* find_in_libjava(const char* symbol) const;

 private:
  const Builtin* find_builtin(const Method& method) const;

  void* libjava_ = nullptr;
  std::unordered_multimap<Symbol, const Builtin*> builtins_;  // By the method's name, so that a miss is one probe.
  mutable JniBindings bindings_;
};

}  // namespace vm

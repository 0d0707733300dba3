#pragma once

#include "base/fatal.hpp"

namespace vm {

// The base of a class that owns one layer's state. launch/virtual_machine.hpp constructs the parts, lowest first.
// Generated code and the JDK's libraries call the VM with no such context, so a part can be found by its type.
template <typename T>
class Part {
 public:
  static T& get() { return *static_cast<T*>(instance_); }
  static bool exists() { return instance_ != nullptr; }

  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

 protected:
  // The part can be found while its own members are constructed.
  Part() {
    if (exists()) fatal("a part of the VM is constructed twice");
    instance_ = this;
  }
  ~Part() { instance_ = nullptr; }

 private:
  static inline Part* instance_ = nullptr;
};

}  // namespace vm

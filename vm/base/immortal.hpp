#pragma once

namespace vm {

// The process's one T. It is never destroyed, because daemon threads still run while the process exits.
template <typename T>
T& immortal() {
  static T* const instance = new T();
  return *instance;
}

}  // namespace vm

#pragma once

namespace vm {

// Brackets loading, linking or initialisation, whose Java code is no part of the cost of the method that set it off.
// Supplied by the interpreter's tracer.
class UncountedScope {
 public:
  UncountedScope();
  UncountedScope(const UncountedScope&) = delete;
  UncountedScope& operator=(const UncountedScope&) = delete;
  ~UncountedScope();

 private:
  bool has_paused_ = false;
};

}  // namespace vm

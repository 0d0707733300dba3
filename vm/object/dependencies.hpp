#pragma once

#include <cstdint>
#include <vector>

namespace vm {

class Method;

// What translated or compiled code may take for granted about a method, until a new class makes it false.
enum class Assumption : uint8_t {
  not_overridden,  // See Method::is_overridden().
  no_finalizer,    // No object that this constructor runs on has one, so it need not call Object's.
};

// A tier whose code rests on assumptions.
class DependentCode {
 public:
  // Afterwards none of its code runs that made the assumption. May stop the world.
  virtual void invalidate(Assumption broken, Method& method) = 0;

 protected:
  ~DependentCode() = default;
};

class Dependencies {
 public:
  // During the boot, before any class is loaded.
  void add(DependentCode& tier) { tiers_.push_back(&tier); }

  void invalidate(Assumption broken, Method& method) const {
    for (DependentCode* tier : tiers_) tier->invalidate(broken, method);
  }

 private:
  std::vector<DependentCode*> tiers_;
};

}  // namespace vm

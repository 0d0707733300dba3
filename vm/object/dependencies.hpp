#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

namespace vm {

class Method;

// What translated or compiled code may take for granted about a method, until a new class makes it false.
enum class Assumption : uint8_t {
  not_overridden,  // See Method::is_overridden().
  no_finalizer,    // No object that this constructor runs on has one, so it need not call Object's.
};

// Each is an identity: see Method.
using MethodSet = std::unordered_set<const Method*>;

// A tier whose code rests on assumptions.
class DependentCode {
 public:
  // Afterwards none of its code runs that made the assumption. May stop the world.
  virtual void invalidate(Assumption broken, Method& method) = 0;
  // While the world is stopped. Afterwards none of its code runs that does the work of one of the methods without
  // calling it, or that was compiled from one.
  virtual void give_up_bodies(const MethodSet& methods) = 0;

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

  void give_up_bodies(const MethodSet& methods) {
    epoch_++;
    for (DependentCode* tier : tiers_) tier->give_up_bodies(methods);
  }
  // Code whose compilation began in another epoch must not be installed.
  uint64_t epoch() const { return epoch_; }

 private:
  uint64_t epoch_ = 0;
  std::vector<DependentCode*> tiers_;
};

}  // namespace vm

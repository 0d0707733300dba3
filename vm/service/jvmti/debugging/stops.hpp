#pragma once

#include <map>
#include <memory>
#include <vector>

#include "bytecode/instruction.hpp"
#include "heap/roots.hpp"
#include "object/dependencies.hpp"
#include "object/klass.hpp"
#include "service/jvmti/environment.hpp"

namespace vm::jvmti {

// A global root, which its owner frees while it is running.
struct RootDeleter {
  void operator()(Ref* cell) const { delete_global_root(cell); }
};
using OwnedRoot = std::unique_ptr<Ref, RootDeleter>;

// The breakpoints and the watches of all environments. They change only while the world is stopped, and each keeps its
// class alive. The functions that change them give the methods that may have gained or lost their stops, and throw
// Error.
class Stops {
 public:
  struct Watch {
    const Environment* environment;
    const Field* field;
    bool is_for_writes;
  };

  MethodSet add_breakpoint(const Environment& environment, const Method& method, uint32_t bci);
  MethodSet remove_breakpoint(const Environment& environment, const Method& method, uint32_t bci);
  MethodSet remove_breakpoints_in(const Klass& klass);
  MethodSet add_watch(Watch watch);
  MethodSet remove_watch(Watch watch);
  MethodSet remove_those_without_capability();

  bool has_any_in(const Method& method) const;
  // An obsolete body has no breakpoints. With no environment, any will do.
  bool has_breakpoint(const Method& body, uint32_t bci, const Environment* environment = nullptr) const;
  bool has_watch(Watch watch) const;
  // Judged by names, so that the answer does not change as classes are loaded.
  bool may_be_watched(const Method& body, Instruction instruction) const;

 private:
  struct Breakpoint {
    const Environment* environment;
    uint32_t bci;
    OwnedRoot holder;
  };
  struct HeldWatch : Watch {
    OwnedRoot holder;
  };

  template <typename Predicate>
  MethodSet remove_breakpoints_if(Predicate is_removed);
  template <typename Predicate>
  MethodSet remove_watches_if(Predicate is_removed);

  std::multimap<const Method*, Breakpoint> breakpoints_;  // By identity.
  std::vector<HeldWatch> watches_;
};

}  // namespace vm::jvmti

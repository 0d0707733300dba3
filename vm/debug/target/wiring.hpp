#pragma once

#include <map>
#include <string>
#include <vector>

#include "debug/protocol/quest.hpp"
#include "interp/tripwires.hpp"

namespace vm::debugger {

// Keeps the tripwires in step with the traps of the latest quest.
class Wiring {
 public:
  explicit Wiring(Tripwires& tripwires) : tripwires_(tripwires) {}

  // For the thread that has the turn.
  void lay(const std::vector<Trap>& traps);
  // A weak root for that object, which has been allocated. It is never given back, since a compilation may still use
  // it.
  const Ref* cell_of(uint64_t birth);

 private:
  Tripwires& tripwires_;
  std::map<uint64_t, const Ref*> cells_;
  std::string laid_;
};

}  // namespace vm::debugger

#pragma once

#include <map>
#include <string>
#include <vector>

#include "debug/protocol/quest.hpp"
#include "debug/target/sieving.hpp"
#include "interp/tripwires.hpp"
#include "trace/per_method.hpp"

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
  // Where that watch keeps the latest value of its location. Compiled code may hold the address.
  Slot* notepad_of(const Trap& watch) { return &notepads_[watch.number]; }

  // The trap's condition was false at that bytecode. If that happens often, its wire gets a sieve.
  using SieveSource = std::function<Sieve(const CellFinder&)>;
  void note_miss(const Trap& trap, Method& method, uint32_t bci, const SieveSource& make_sieve);

 private:
  Tripwires& tripwires_;
  std::map<uint64_t, const Ref*> cells_;
  std::map<uint32_t, Slot> notepads_;
  PerMethod<std::map<uint32_t, uint64_t>> misses_;  // By bci.
  std::string laid_;
};

}  // namespace vm::debugger

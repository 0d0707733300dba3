#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "base/memory/low_memory.hpp"
#include "object/method.hpp"

namespace vm {

// A straight run of a method's bytecodes: control enters only at the first, and only the last may branch or call.
// A run of no bytecodes only says that its method's frame is the top one. It lasts as long as its method.
struct StepRun : LowAllocated {
  // Equal arguments give the same one. Reaches no safepoint.
  static const StepRun& of(Method& method, uint32_t bci, uint32_t length);

  StepRun(Method& of_method, uint32_t first_bci, uint32_t bytecodes);
  StepRun(const StepRun&) = delete;
  StepRun& operator=(const StepRun&) = delete;
  ~StepRun();

  InstructionRange instructions() const { return method->code().instructions(bci, end); }

  // If runs are counted: how often it has begun, less how often it was what remained of a run that was left.
  // It is the first member, so that generated code needs no offset.
  mutable int64_t times = 0;
  Method* method;
  uint32_t number;  // Dense, from 0, and never used again.
  uint32_t bci;
  uint32_t end;
  uint32_t length;  // In bytecodes.
};

// Every StepRun. Any thread may use it.
class StepRuns {
 public:
  enum class Which : bool { unloadable, all };

  uint32_t add(const StepRun& run);  // Returns its number.
  void remove(const StepRun& run);
  // Gives `receive` each count that is not zero, and sets it to zero.
  void take_counts(Which which, const std::function<void(const StepRun& run, int64_t times)>& receive);

 private:
  std::mutex mutex_;
  uint32_t next_number_ = 0;
  std::vector<const StepRun*> lasting_;
  std::unordered_set<const StepRun*> unloadable_;
};

}  // namespace vm

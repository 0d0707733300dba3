#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "interp/costs/items.hpp"
#include "interp/costs/weak_table.hpp"
#include "runtime/thread.hpp"

// What the StepLedger keeps for gates. Its lock guards all of this, except that a thread may read its own Gate.
namespace vm {

// One call of a gated method, or of Cost.of.
struct Bill {
  std::shared_ptr<Bill> outer;  // Is charged for all that this one is.
  bool is_open = true;
  bool is_shared = false;  // Other threads than its opener may have it.
  uint64_t steps = 0;
  uint64_t refunds = 0;
  Items* items = nullptr;  // For Cost.breakdown, while it is open.
};

inline std::shared_ptr<Bill> nearest_open(std::shared_ptr<Bill> bill) {
  while (bill != nullptr && !bill->is_open) bill = bill->outer;
  return bill;
}

// Why a thread works for a bill that another has opened. Only an equal or stronger reason moves it to another bill.
enum class Hiring : uint8_t { none, woken, given_task, started };

// A static initialiser of the application is no part of a cost, but a budget limits it all the same.
enum class Initializing : uint8_t { no, for_counted_code, for_other_code };

// What a thread is doing for the VM.
struct Errand {
  bool is_paused = false;
  Initializing initializing = Initializing::no;
};

// With a gate, a thread's steps count only while it has a bill.
struct Gate {
  bool is_counting() const { return bill != nullptr && !errand.is_paused && (!is_carriers || opener != nullptr); }
  void work_for(std::shared_ptr<Bill> other, Hiring reason) {
    bill = nearest_open(std::move(other));
    hiring = bill != nullptr ? reason : Hiring::none;
    made_in_runtime = {};
  }

  const Slot* opener = nullptr;  // The frame, if the bill is the thread's own.
  std::shared_ptr<Bill> bill;    // An open one, or null.
  Hiring hiring = Hiring::none;
  // A carrier only passes a task's bill on to the virtual thread. What scheduling costs depends on the other threads.
  bool is_carriers = false;
  Errand errand;
  std::vector<Errand> outer_errands;
  std::array<uint64_t, 3> initializer_steps{};       // By Initializing.
  std::optional<std::shared_ptr<Bill>> wakers_bill;  // Until its wait ends.
  Item made_in_runtime;                              // For a breakdown, until the next step.
};

// Bills on their way to other threads.
struct HandedWork final : RootSource {
  struct Task {
    std::shared_ptr<Bill> bill;
    uint64_t copies = 0;  // In queues.
  };

  void update_weak_roots(bool young_only, const WeakUpdate& update) override {
    tasks.update(
        young_only, update, [](Ref /*task*/) {}, [](Ref /*task*/) {});
  }

  WeakTable<Task> tasks;
  std::unordered_map<const Thread*, std::shared_ptr<Bill>> starting;  // Until their first steps.
};

// How many steps the application's initialisers may take.
struct InitializerLimits {
  // By Initializing. One is for all that a thread's counted code sets off, and one for each of the others.
  std::array<uint64_t, 3> steps{};
  // Ends the run. It is called as a closure is, with the steps so far. Null for no limits.
  std::function<void(uint64_t steps, uint64_t limit)> stop;
};

}  // namespace vm

#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "object/class_version.hpp"
#include "object/dependencies.hpp"
#include "opto/code/compiled_method.hpp"

namespace vm::opto {

// Whether the options make a thread wait for the code that it asks for.
bool waits_for_code();

// The methods that wait for code, and the one thread that compiles them, the most often requested first. A thread that
// waits here is in a safe region, and releases the mutex before it leaves that.
class CompileQueue {
 public:
  explicit CompileQueue(std::mutex& mutex) : mutex_(mutex) {}

  // Asks for code, unless it exists or has been refused. If the thread waits for it, it may reach a safepoint.
  void request(Method& method, const LoopEntry* loop_entry) { add(method, loop_entry, waits_for_code()); }
  // While the world is stopped. Their tasks are dropped next, so that they do not keep old versions.
  void forget_requests_for(const MethodSet& methods);
  // For the management bean. It stays zero in a deterministic run.
  std::chrono::nanoseconds time_spent();

 private:
  // It keeps the classes that it names from being unloaded. With a clock it must not, and is dropped if one goes.
  struct Task {
    Task(Method& wanted, const LoopEntry* entry);
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task();

    void keep(const Klass* klass);
    bool has_lost_a_class() const;
    std::optional<uint32_t> loop_bci() const { return loop_entry ? std::optional(loop_entry->bci) : std::nullopt; }

    Method& method;
    ClassVersion::Pin version;
    bool is_moot = false;  // Its method has been redefined since.
    std::optional<LoopEntry> loop_entry;
    std::vector<Ref*> roots;
    uint32_t requests = 0;
  };

  void add(Method& method, const LoopEntry* loop_entry, bool waits);
  bool start_thread();
  std::list<Task>::iterator hottest_task();
  void serve_one();

  std::mutex& mutex_;      // Of the histories.
  std::list<Task> tasks_;  // Including the one that is being compiled.
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  bool has_thread_ = false;
  uint32_t compilations_ = 0;  // Only the compiler's thread uses it.
  std::chrono::nanoseconds time_spent_{};
};

}  // namespace vm::opto

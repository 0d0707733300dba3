#pragma once

#include <atomic>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "loader/resolution.hpp"
#include "runtime/exceptions.hpp"

namespace vm {

class Thread;

// What became of one symbolic reference. The first result or LinkageError stands (JVMS 5.4.3).
class Outcome {
 public:
  // Null unless it is resolved.
  template <typename T>
  T* find() const {
    const uintptr_t word = word_.load(std::memory_order_acquire);
    return (word & failed) != 0 ? nullptr : reinterpret_cast<T*>(word);  // NOLINT(performance-no-int-to-ptr)
  }

  // Returns what stands, which is null after a failure. A null result settles nothing.
  template <typename T>
  T* settle(T* result) {
    if (result != nullptr) try_set(reinterpret_cast<uintptr_t>(result));
    return find<T>();
  }

 private:
  friend class Linkage;
  static constexpr uintptr_t failed = 1;

  bool try_set(uintptr_t word) {
    uintptr_t unset = 0;
    return word_.compare_exchange_strong(unset, word);
  }

  std::atomic<uintptr_t> word_ = 0;
};

// Why a class could not be initialised.
struct InitializationFailure {
  std::string summary;
  const Ref* backtrace = nullptr;
  int32_t depth = 0;
};

// What this layer keeps for each version of a class. What concerns the class as a whole is in the first one's.
class Linkage : public Attachment {
 public:
  explicit Linkage(ClassVersion& version);
  static Linkage& of(ClassVersion& version) { return version.linkage.get<Linkage>(version); }
  static Linkage& of(Klass* klass) { return of(klass->first_version()); }

  // As LoaderData::add_root(), but only for as long as the version lasts.
  const Ref* add_root(Handle object);
  void remove_roots();

  Outcome& entry(uint16_t pool_index) { return entries_[pool_index]; }
  // For calls that Java links. They hold a CallTarget from keep().
  Outcome& dynamic_call(const Method& method, uint32_t bci) { return site((method.index() + 1) << 16 | bci); }
  Outcome& polymorphic_call(uint16_t pool_index) { return site(pool_index); }
  const CallTarget* keep(CallTarget target);

  // HotSpot repeats the cause of an error, but not of an invokedynamic's.
  enum class Cause : bool { forgotten, repeated };

  // Runs `work`, in a HandleScope, unless the outcome is known. Throws what it threw before, if that is the outcome.
  template <typename T, typename Work>
  T* resolve(Outcome& outcome, Work work, Cause cause = Cause::repeated) {
    if (outcome.word_.load(std::memory_order_acquire) == 0) {
      const HandleScope scope;
      try {
        outcome.settle<T>(work());
      } catch (const JavaException&) {
        settle_with_pending_exception(outcome, cause);
      }
    }
    if (T* result = outcome.find<T>()) return result;
    throw_again(outcome);
  }

  std::atomic<Klass*> nest_host = nullptr;
  std::atomic<const Thread*> initializer = nullptr;
  std::unique_ptr<InitializationFailure> initialization_failure;  // Written before the state is `failed`.

 private:
  // Enough to make a like exception. Keeping the exception itself would keep every class on its stack alive.
  struct Likeness {
    explicit Likeness(Handle exception);
    Handle make() const;

    Klass* klass = nullptr;  // Null for none, or for one that the VM cannot construct.
    std::string message;
  };

  struct Failure {
    Likeness error;
    Likeness cause;
    const Ref* original = nullptr;  // Only if there is no likeness.
  };

  Outcome& site(uint32_t key);
  // Throws the exception on, unless another thread has settled the outcome.
  void settle_with_pending_exception(Outcome& outcome, Cause cause);
  [[noreturn]] static void throw_again(const Outcome& outcome);

  ClassVersion& version_;
  std::vector<const Ref*> roots_;  // Only of a later version.
  std::unique_ptr<Outcome[]> entries_;
  std::mutex mutex_;
  std::unordered_map<uint32_t, Outcome> sites_;
  std::forward_list<CallTarget> targets_;
  std::forward_list<Failure> failures_;
};

}  // namespace vm

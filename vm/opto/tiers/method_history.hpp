#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opto/code/compiled_method.hpp"

namespace vm::opto {

class MethodHistory;

struct Histories {
  // `visit` may take the history out of the set.
  void for_each_with_code(const std::function<void(MethodHistory&)>& visit);

  // Guards this, every history, the compile queue and changes to any method's entries. A thread that holds it must not
  // reach a safepoint.
  std::mutex mutex;
  std::unordered_set<MethodHistory*> with_code;  // Retired or not.
};

// A method's compiled code, and the traps and retirements of its earlier code. The static queries need no lock. For
// the rest, the caller holds the mutex of Histories.
class MethodHistory : public Attachment {
 public:
  // A trap that retired code. The method is only compared, so it may have been unloaded.
  struct Cause {
    bool operator==(const Cause&) const = default;

    std::optional<uint32_t> loop_bci;  // Of the code.
    const Method* method;
    uint32_t bci;
    TrapReason reason;
  };

  explicit MethodHistory(Method& method) : method_(method) {}
  ~MethodHistory() override;

  static MethodHistory& of(Method& method);
  static bool has_trapped(const Method& method, uint32_t bci, TrapReason reason);
  static bool is_refused(const Method& method);
  static size_t code_size(const Method& method);  // 0 while it has none.

  // The code for on-stack replacement at a loop, or without a bci the code for calls. Null if there is none.
  CompiledMethod* code_for(std::optional<uint32_t> loop_bci) const;
  const std::vector<std::unique_ptr<CompiledMethod>>& all_code() const { return code_; }
  void install(std::unique_ptr<CompiledMethod> code);
  // Makes the code not entrant: calls go to the interpreter again, which profiles them. Running frames stay in it.
  void retire(CompiledMethod& code, std::string_view reason);
  // After a collection: retires code whose constants have died, and frees retired code that has no frames.
  bool free_dead_code(bool has_met_all_frames);  // True if retired code is left.
  // The whole method stays interpreted from now on, even if it was one loop that could not be compiled.
  void refuse(const LoopEntry* loop_entry, std::string_view reason);
  bool may_compile(std::optional<uint32_t> loop_bci) const;
  void note_trap(uint32_t bci, TrapReason reason);
  void note_retirement(const Cause& cause);
  bool was_retired_for(const Cause& cause) const;

  uint32_t retirements = 0;

 private:
  static const MethodHistory* find(const Method& method);

  Method& method_;
  std::vector<std::unique_ptr<CompiledMethod>> code_;
  std::vector<std::pair<uint32_t, TrapReason>> traps_;
  std::vector<Cause> causes_;
  std::atomic<bool> is_refused_ = false;
  std::atomic<bool> has_traps_ = false;
  std::atomic<size_t> code_size_ = 0;
};

}  // namespace vm::opto

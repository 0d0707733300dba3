#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "interp/tiers.hpp"
#include "opto/tiers/compile_queue.hpp"

namespace vm::opto {

// Decides what to compile when the interpreter finds a method or a loop hot, and starts on-stack replacement.
class TierPolicy final : public HotCodeHandler {
 public:
  TierPolicy(CompileQueue& queue, std::mutex& mutex) : queue_(queue), mutex_(mutex) {}

  // Nothing is compiled until the class library has booted.
  void allow_compilation() { has_booted_ = true; }

  LowAddress on_hot_method(Method& method, Profile& profile) override;
  LowAddress on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame) override;
  void discard_all_code(std::string_view reason) override;
  void deoptimize(const Frame& frame) override;

 private:
  LowAddress enter_loop_code(Method& method, uint32_t bci, Slot* frame);

  CompileQueue& queue_;
  std::mutex& mutex_;  // Of the histories.
  std::atomic<bool> has_booted_ = false;
};

}  // namespace vm::opto

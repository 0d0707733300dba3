#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "heap/roots.hpp"

namespace vm::opto {

// In a run with a clock, what the compiler happens to be looking at must not change what survives a collection. So its
// thread's handles are weak, and a compilation that loses one is dropped. Without a clock, nothing is ever lost.
class CompilerHandles final : public RootSource {
 public:
  struct Lost {};

  // Before the compiler's thread starts, and then on that thread. The first throws std::bad_alloc.
  void prepare();
  void attach();

  void begin_compilation() { has_lost_one_ = false; }
  // If so, the classes and methods that the compilation names may be gone too.
  bool has_lost_one() const { return has_lost_one_; }
  // These are a compilation's only safepoints. They throw Lost. `work` may read classes, but not the heap.
  void poll() const;
  void run_in_safe_region(const std::function<void()>& work);

  void update_weak_roots(bool young_only, const WeakUpdate& update) override;

 private:
  std::optional<HandleArea> area_;
  std::mutex reading_classes_;  // Held while the thread works in a safe region.
  bool has_lost_one_ = false;
};

}  // namespace vm::opto

#include "opto/tiers/compiler_handles.hpp"

#include <span>
#include <utility>

#include "base/settings/options.hpp"
#include "runtime/thread.hpp"

namespace vm::opto {

void CompilerHandles::prepare() {
  if (options().schedule.has_clock && !area_) area_.emplace();
}

void CompilerHandles::attach() {
  if (area_) area_->make_current();
}

void CompilerHandles::poll() const {
  Thread::current().poll();
  if (has_lost_one_) throw Lost{};
}

// The mutex is taken before the thread is safe, and released before it waits for a collection to end.
void CompilerHandles::run_in_safe_region(const std::function<void()>& work) {
  {
    std::unique_lock taken(reading_classes_);
    const SafeRegion safe;
    const std::unique_lock held = std::move(taken);
    work();
  }
  if (has_lost_one_) throw Lost{};
}

void CompilerHandles::update_weak_roots(bool young_only, const WeakUpdate& update) {
  if (!area_) return;
  for (Ref& cell : std::span(area_->begin(), area_->top())) {
    if (cell == Ref::null) continue;
    update(cell);
    has_lost_one_ |= cell == Ref::null;
  }
  // A class that the thread is reading may be about to be unloaded. Only then does a collection wait for the compiler.
  if (has_lost_one_ && !young_only) const std::lock_guard wait(reading_classes_);
}

}  // namespace vm::opto

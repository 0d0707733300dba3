#include "base/memory/memory_reserve.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include "base/immortal.hpp"
#include "base/memory/memory.hpp"
#include "base/os/process_limits.hpp"

namespace vm {
namespace {

// A thread that has no address space for a malloc arena takes a whole page for each allocation. Under `ulimit -d`
// an arena grows by small steps, so less will do.
size_t reserve_size() { return std::clamp(data_limit() / 128, 4 * megabyte, 32 * megabyte); }

struct Reserves {
  std::mutex mutex;
  Mapping for_carrying_on;
  Mapping for_the_error;
  Mapping for_unfailing_work;
};

thread_local const char* unfailing_work = nullptr;

bool give_up(Mapping& reserve) { return std::exchange(reserve, {}).size() != 0; }

}  // namespace

void draw_on_reserves() {
  auto& reserves = immortal<Reserves>();
  const std::lock_guard lock(reserves.mutex);
  if (give_up(reserves.for_carrying_on)) return;
  const bool has_made_room = give_up(reserves.for_the_error);
  if (UnfailingAllocation::is_in_force() && (has_made_room || give_up(reserves.for_unfailing_work))) return;
  fail_allocation("Lower -Xmx, or raise `ulimit -v` and `ulimit -d`.");
}

void keep_memory_reserves(size_t collector_bytes) {
  auto& reserves = immortal<Reserves>();
  std::set_new_handler(draw_on_reserves);
  const std::lock_guard lock(reserves.mutex);
  try {
    if (reserves.for_unfailing_work.size() == 0)
      reserves.for_unfailing_work = Mapping(reserve_size() + std::min(collector_bytes, data_limit() / 16));
    if (reserves.for_the_error.size() == 0) reserves.for_the_error = Mapping(reserve_size());
    if (reserves.for_carrying_on.size() == 0) reserves.for_carrying_on = Mapping(reserve_size());
  } catch (const std::bad_alloc&) {
    // The next call tries again.
  }
}

UnfailingAllocation::UnfailingAllocation(const char* work) : outer_work_(std::exchange(unfailing_work, work)) {}

UnfailingAllocation::~UnfailingAllocation() { unfailing_work = outer_work_; }

bool UnfailingAllocation::is_in_force() { return unfailing_work != nullptr; }

void fail_allocation(const char* advice) {
  if (unfailing_work == nullptr) throw std::bad_alloc();
  std::fprintf(stderr, "vm: native memory ran out %s.\n    %s\n", unfailing_work, advice);
  std::_Exit(1);
}

}  // namespace vm

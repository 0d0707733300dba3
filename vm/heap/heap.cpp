// Allocation, and the collections that it sets off.
#include "heap/heap.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "base/settings/settings.hpp"
#include "heap/allocation_without_collection.hpp"
#include "heap/births.hpp"
#include "heap/collector.hpp"
#include "heap/resident_pages.hpp"
#include "heap/sizing_policy.hpp"
#include "heap/stopped_heap.hpp"

namespace vm {
namespace {

struct Clock : std::chrono::steady_clock {
  static time_point now() { return Heap::get().mutators->now(); }
};

constexpr size_t class_allowance = 48 * megabyte;

// How long a collection waits for JNI critical regions to end, by how much it is needed.
constexpr std::chrono::milliseconds if_convenient{0};
constexpr std::chrono::milliseconds if_soon{100};
constexpr std::chrono::seconds if_requested{1};
constexpr std::chrono::years however_long{100};
// The least with a clock, where a slow machine must not move a collection.
constexpr std::chrono::milliseconds if_repeatable{2000};

}  // namespace

class Generations {
 public:
  Generations()
      : max_(max_heap_for_settings()),
        policy_(max_, Settings::get().heap_sizes.initial),
        spaces_(max_, policy_.max_eden()) {
    if (!spaces_.commit_young(policy_.eden())) throw std::bad_alloc();
    plan_class_unloading();
    resize_eden();
    keep_reserves();
  }

  Object* allocate(AllocationBuffer& buffer, size_t size) {
    if (size > max_) {
      // No room could help, but SoftReference promises that all are cleared before an OutOfMemoryError.
      stop_to_collect(if_requested, [&] { collect_fully(SoftLimits::keep_none()); });
      return nullptr;
    }
    if (options().gc_stress != 0) stress();
    if (are_classes_due()) {
      stop_to_collect(if_convenient, [&] {
        if (are_classes_due()) collect_fully();
      });
    }
    const Request request{size, buffer.next_size()};
    Grant grant = take(request);
    if (grant.size == 0) grant = make_room_and_take(request);
    return hand_out(grant, buffer, size);
  }

  Object* allocate_without_collection(AllocationBuffer& buffer, size_t size) {
    return size > max_ || options().gc_stress != 0 ? nullptr : hand_out(take({size, buffer.next_size()}), buffer, size);
  }

  // A region that has outlasted one long wait is taken to be waiting itself, and is not given another.
  bool stop_to_collect(std::chrono::milliseconds patience, const std::function<void()>& collect) {
    if (options().schedule.has_clock && !has_waited_in_vain_) patience = std::max(patience, if_repeatable);
    const bool has_collected = Heap::get().mutators->stop_to_collect(patience, collect);
    has_waited_in_vain_ = !has_collected;
    return has_collected;
  }

  void collect_fully() { collect_fully(policy_.soft_limits(spare_room())); }

  SoftOutcome collect_fully(SoftLimits soft_limits, bool was_requested = false) {
    SoftOutcome soft;
    run_collection(old_generation, was_requested, [&] {
      evacuate_young(0);
      const size_t before = spaces_.old.used();
      const bool is_review = was_requested || policy_.is_review_due(before);
      soft = collect_old(spaces_, workers_, soft_limits);
      policy_.note_full_collection(before, spaces_.old.used(), soft);
      plan_class_unloading();
      if (is_review) policy_.note_review(before, spaces_.old.used());
      is_review ? release_unused_memory() : pages_.release_old_beyond(policy_.old_limit());
    });
    last_full_ = Clock::now();
    return soft;
  }

  void collect_on_request() { collect_fully(policy_.soft_limits(spare_room()), true); }

  void shed_young_space() {
    stop_to_collect(if_convenient, [&] {
      if (spaces_.eden.used() > huge_page_size) collect_young_space();
      if (spaces_.old.used() > policy_.old_limit()) collect_fully();
      for (const Space& space : {spaces_.eden, spaces_.survivors, spaces_.spare}) {
        const size_t free = align_up(space.top, huge_page_size);
        if (free < space.end) discard_memory(heap_base + free, heap_base + space.end / huge_page_size * huge_page_size);
      }
    });
  }

  HeapStatistics statistics() {
    const std::lock_guard lock(mutex_);
    const size_t young_used = spaces_.eden.used() + spaces_.survivors.used();
    const size_t young_committed = eden_size() + spaces_.survivors.used();
    const size_t committed = std::min(max_, young_committed + std::max(policy_.old_limit(), spaces_.old.used()));
    const size_t used = std::min(committed, young_used + spaces_.old.used());
    const auto since_full = std::chrono::duration_cast<std::chrono::milliseconds>(
        last_full_ ? Clock::now() - *last_full_ : Clock::duration::max());
    return {{used, committed, max_},
            {young_used, young_committed, policy_.max_eden() + policy_.max_eden() / 2},
            {used - young_used, committed - young_used, max_},
            young_,
            full_,
            static_cast<uint64_t>(since_full.count())};
  }

  void for_each_object(const std::function<void(Object*)>& visit) const {
    Space eden = spaces_.eden;
    eden.begin += skipped_eden_;
    for (const Space& space : {eden, spaces_.survivors, spaces_.old}) space.for_each_object(visit);
  }

  Workers& workers() { return workers_; }
  bool is_young(Ref object) const { return spaces_.is_young(object); }
  std::atomic_ref<Ref> pending_references() { return std::atomic_ref(spaces_.pending_references); }
  void add_pending_reference(Object* reference) { make_pending(spaces_, reference); }

 private:
  struct Request {
    size_t size;
    size_t buffer_size;  // If the thread gets a new buffer.
  };

  struct Grant {
    size_t start = 0;
    size_t size = 0;
    size_t dirty = 0;  // How much of it is not known to be zero.
  };

  // The object gets the start of the grant, and any more of it becomes the buffer.
  Object* hand_out(Grant grant, AllocationBuffer& buffer, size_t size) const {
    if (grant.size == 0) return nullptr;
    std::memset(heap_base + grant.start, 0, grant.dirty);
    if (Births::exists()) Births::get().close_stretch();
    buffer.taken += grant.size;
    if (grant.size > size) {
      buffer.taken -= buffer.end - buffer.top;
      buffer.top = grant.start + size;
      buffer.end = grant.start + grant.size;
    }
    if (Births::exists()) Births::get().note_allocation(grant.start, size, grant.start >= spaces_.old.begin);
    return Space::object_at(grant.start);
  }

  // Only a full collection unloads classes, and they can fill native memory while the heap stays empty.
  bool are_classes_due() const { return LoaderData::class_bytes() > class_limit_; }
  void plan_class_unloading() {
    class_limit_ = LoaderData::class_bytes() + std::max<uint64_t>(LoaderData::class_bytes(), class_allowance);
  }

  // With less than this, the program would do little but collect.
  size_t least_room() const { return max_ / 64; }
  // Soft references go before there is less than this.
  size_t spare_room() const { return least_room() + max_ / 16; }
  size_t eden_size() const { return spaces_.eden.end - spaces_.eden.begin; }
  size_t retained() const { return spaces_.old.used() + spaces_.survivors.used(); }
  size_t room() const { return max_ - std::min(max_, retained()); }
  bool is_large(size_t size) const { return size > eden_size() / 4; }

  // `past_limit` lets a large object take the old space beyond the point where a collection is due.
  Grant take(Request request, bool past_limit = false) {
    const auto [size, buffer_size] = request;
    const std::lock_guard lock(mutex_);
    Space& eden = spaces_.eden;
    if (!is_large(size)) {
      if (eden.room() < size) return {};
      const bool is_alone = options().gc_stress != 0 || size > buffer_size / 4;
      const size_t granted = is_alone ? size : std::min(buffer_size, eden.room());
      eden.top += granted;
      age_soft_references(granted);
      return {eden.top - granted, granted, granted};
    }
    if (size + eden.used() > room() || (!past_limit && spaces_.old.used() + size > policy_.old_limit())) return {};
    if (!can_promote_beside(size)) return {};
    const size_t start = spaces_.allocate_old(size);
    age_soft_references(size);
    const size_t dirty = std::min(size, pages_.note_old_top() - start);
    eden.end = std::min(eden.end, eden.begin + room());
    return {start, size, dirty};
  }

  // A collection cannot stop half way, so the old space must be usable for all that it may have to take.
  bool can_promote_beside(size_t size) { return spaces_.commit_old(retained() + eden_size() + size); }

  // A thread in a JNI critical region may be waiting for this one. So use up the heap before waiting without a limit.
  Grant make_room_and_take(Request request) {
    Grant grant;
    const auto collect = [&] { grant = collect_and_take(request); };
    if (stop_to_collect(if_soon, collect)) return grant;
    widen_eden();
    grant = take(request, true);
    if (grant.size == 0) stop_to_collect(however_long, collect);
    return grant;
  }

  void widen_eden() {
    const std::lock_guard lock(mutex_);
    const size_t size = std::min(policy_.max_eden(), room() / 2) / object_alignment * object_alignment;
    if (spaces_.commit_young(size)) spaces_.eden.end = std::max(spaces_.eden.end, spaces_.eden.begin + size);
    pages_.note_wider_eden(eden_size());
  }

  Grant collect_and_take(Request request) {
    const size_t size = request.size;
    // Another thread may have collected while this one waited its turn.
    if (const Grant grant = take(request); grant.size != 0) return grant;
    if (!is_large(size) && !policy_.is_full_collection_next(spaces_.old.used())) {
      collect_young_space();
      if (spaces_.old.used() <= policy_.old_limit()) {
        if (const Grant grant = take(request); grant.size != 0) return grant;
      }
    }
    const SoftOutcome soft = collect_fully(policy_.soft_limits(size + spare_room()));
    if (room() < size + spare_room() && soft.kept_bytes != 0) collect_fully(SoftLimits::keep_none());
    if (room() < size + least_room()) return {};
    const Grant grant = take(request, true);
    if (is_large(size)) policy_.plan_full_collection(spaces_.old.used());
    return grant;
  }

  void collect_young_space() {
    run_collection(young_generation, false, [&] {
      const size_t allocated = spaces_.eden.used();
      const size_t collected = allocated + spaces_.survivors.used();
      const size_t old_before = spaces_.old.used();
      evacuate_young(policy_.survivor_room());
      const size_t eden = policy_.note_young_collection({.allocated = allocated,
                                                         .collected = collected,
                                                         .survived = retained() - old_before,
                                                         .promoted = spaces_.old.used() - old_before,
                                                         .old_used = spaces_.old.used(),
                                                         .threads = threads_});
      if (spaces_.commit_young(eden)) policy_.set_eden(eden);
    });
  }

  void evacuate_young(size_t survivor_room) {
    if (policy_.promotes_at_once()) pages_.touch_old_ahead(spaces_.eden.used(), workers_);
    collect_young(spaces_, workers_, survivor_room);
    pages_.note_old_top();
  }

  // After a full collection that the old space's filling up did not set off. So the pages may not be needed soon.
  void release_unused_memory() {
    pages_.release_old_beyond(std::max(spaces_.old.used(), policy_.least_old()));
    pages_.release_young_beyond(policy_.least_eden(), policy_.least_old() / 8);
  }

  void retire_allocation_buffers() {
    if (Births::exists()) Births::get().close_stretch();
    threads_ = 0;
    Heap::get().mutators->for_each_allocation_buffer([this](AllocationBuffer& buffer) {
      buffer.retire();
      threads_++;
    });
    if (Births::exists()) Births::get().open_stretch();
  }

  // SoftReference.get() runs more bytecodes when this clock has moved. A replay has other collections than its
  // recording, so there it stands still. In other runs that count steps it waits until the heap is getting full.
  void age_soft_references(size_t allocated) {
    allocated_ += allocated;
    if (allocated_ < next_aging_) return;
    next_aging_ = allocated_ + max_ / 64;
    if (options().recording.is_on() || (options().schedule.has_clock && retained() < max_ / 4)) return;
    set_soft_reference_clock(allocated_);
  }

  template <typename Collect>
  void run_collection(Generation collector, bool was_requested, Collect collect) {
    const UnfailingAllocation unfailing("during a collection");
    Heap& heap = Heap::get();
    const char* kind = collector == young_generation ? "Young" : "Full";
    CollectorTotals& totals = collector == young_generation ? young_ : full_;
    const GenerationUsage usage_before = generation_usage();
    const Clock::time_point start = Clock::now();
    const size_t eden_used = spaces_.eden.used();
    const size_t before = eden_used + retained();
    retire_allocation_buffers();
    while (!spaces_.commit_old(before)) draw_on_reserves();
    collect();
    skipped_eden_ = 0;
    resize_eden();
    heap.roots.after_collection();
    if (options().gc_stress != 0) {
      std::memset(heap_base + spaces_.eden.begin, 0xdb, eden_used);
      verify_heap(spaces_);
    }
    const std::chrono::nanoseconds pause = Clock::now() - start;
    if (heap.is_verbose) {
      std::printf("[gc] GC(%lu) Pause %s %zuM->%zuM(%zuM) %.3fms\n", young_.count + full_.count, kind,
                  before / megabyte, retained() / megabyte, max_ / megabyte, static_cast<double>(pause.count()) / 1e6);
      std::fflush(stdout);
    }
    totals.count++;
    totals.nanoseconds += pause.count();
    const int64_t began = std::chrono::nanoseconds(start.time_since_epoch()).count();
    heap.log.add(
        {collector, was_requested, totals.count, began, began + pause.count(), usage_before, generation_usage()});
    keep_reserves();
  }

  // Native memory for a full collection: the mark bitmap, its counts, and as much again for the mark stack.
  void keep_reserves() const { keep_memory_reserves(max_ / 16); }

  GenerationUsage generation_usage() {
    const HeapStatistics now = statistics();
    return {now.young, now.old};
  }

  void resize_eden() {
    spaces_.eden.end = spaces_.eden.begin + std::min(policy_.eden(), room() / 2) / object_alignment * object_alignment;
    pages_.note_eden_size(std::max(eden_size(), policy_.least_eden()));
  }

  // Eden fills from a different place each time, so that a stale pointer does not find a new object.
  void stress() {
    const uint64_t count = ++stress_count_;
    if (count % options().gc_stress != 0) return;
    stop_to_collect(if_convenient, [&] {
      if (count / options().gc_stress % 16 == 0) {
        collect_fully();
      } else {
        collect_young_space();
      }
      skipped_eden_ = std::min(count / options().gc_stress % 61 * object_alignment, spaces_.eden.room());
      spaces_.eden.top += skipped_eden_;
    });
  }

  const size_t max_;
  SizingPolicy policy_;
  Spaces spaces_;
  ResidentPages pages_{spaces_};
  Workers workers_;
  std::mutex mutex_;
  size_t skipped_eden_ = 0;  // By stress(). It holds neither objects nor zeros.
  size_t threads_ = 0;       // At the last collection.
  uint64_t allocated_ = 0;
  uint64_t next_aging_ = max_ / 64;
  uint64_t class_limit_ = 0;
  std::atomic<uint64_t> stress_count_ = 0;
  std::atomic<bool> has_waited_in_vain_ = false;
  CollectorTotals young_;
  CollectorTotals full_;
  std::optional<Clock::time_point> last_full_;
};

Heap::Heap() : generations(std::make_unique<Generations>()), is_verbose(options().verbose_gc) {}

Heap::~Heap() = default;

Object* allocate_slowly(AllocationBuffer& buffer, size_t size) {
  return Heap::get().generations->allocate(buffer, size);
}

Object* allocate_slowly_without_collection(AllocationBuffer& buffer, size_t size) {
  return Heap::get().generations->allocate_without_collection(buffer, size);
}

void collect_garbage() {
  collect_garbage_and_then([] {});
}

bool collect_garbage_and_then(const std::function<void()>& inspect) {
  Generations& generations = *Heap::get().generations;
  return generations.stop_to_collect(if_requested, [&] {
    generations.collect_on_request();
    inspect();
  });
}

void for_each_object(const std::function<void(Object*)>& visit) { Heap::get().generations->for_each_object(visit); }

void shed_young_space() { Heap::get().generations->shed_young_space(); }

bool is_young(Ref object) { return Heap::get().generations->is_young(object); }

size_t collector_thread_count() { return Heap::get().generations->workers().limit(); }

size_t started_collector_helpers() { return Heap::get().generations->workers().started(); }

HeapStatistics heap_statistics() { return Heap::get().generations->statistics(); }

Ref first_pending_reference() { return Heap::get().generations->pending_references().load(); }

void add_pending_reference(Ref reference) { Heap::get().generations->add_pending_reference(Object::at(reference)); }

Ref take_pending_references() { return Heap::get().generations->pending_references().exchange(Ref::null); }

}  // namespace vm

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "heap/collector.hpp"
#include "heap/compaction.hpp"
#include "heap/heap.hpp"
#include "heap/live_map.hpp"
#include "heap/marker.hpp"
#include "heap/shared_work.hpp"

namespace vm {
namespace {

class Forwarder final : public RootVisitor {
 public:
  explicit Forwarder(const LiveMap& live) : live_(live) {}

  void visit(Ref& cell) override {
    if (cell != Ref::null) cell = live_.forward(cell);
  }
  void keep_class(Klass* /*klass*/) override {}

 private:
  const LiveMap& live_;
};

// What is marked does not depend on the order of marking, so workers share it even in a run that must repeat.
class OldCollector final : public Collector {
 public:
  OldCollector(Spaces& spaces, Workers& workers, SoftLimits soft_limits)
      : Collector(spaces),
        workers_(workers),
        soft_limits_(soft_limits),
        live_(spaces.old),
        work_(workers, true, [this] { help(); }) {}

  SoftOutcome run() {
    LoaderData::for_each([](LoaderData& data) { data.is_marked = false; });
    LoaderData::for_each([this](LoaderData& data) {
      if (data.is_pinned()) leader_.keep(data);
    });
    visit_common_roots(*this);
    drain();
    process_weak_references(false);
    LoaderData::unload_unmarked();
    compact();
    return outcome_;
  }

  void visit(Ref& cell) override { leader_.reach(cell); }
  void keep_class(Klass* klass) override { leader_.keep(klass->loader_data()); }

 private:
  bool survives(Ref& cell) override { return live_.is_live(cell); }

  void drain() override {
    mark_reached();
    const size_t strongly_reached = marked_bytes_;
    if (!most_live_) most_live_ = soft_limits_.most_live(strongly_reached);
    mark_softly_reached();
    outcome_.kept_bytes += marked_bytes_ - strongly_reached;
  }

  void mark_reached() {
    work_.lead(leader_);
    hand_in(leader_);
  }

  void help() {
    Marker helper(live_);
    work_.join(helper);
    hand_in(helper);
  }

  void hand_in(Marker& marker) {
    const std::lock_guard lock(mutex_);
    references_.take_from(marker.references);
    marked_bytes_ += std::exchange(marker.marked_bytes, 0);
  }

  // Marks the referents of the most recently used, a few at a time, while there is room. The rest count as weak.
  void mark_softly_reached() {
    constexpr size_t steps = 64;
    SoftQueue queue(soft_limits_.longest_idle);
    const bool has_room_for_all = spaces_.old.used() <= *most_live_;
    for (;;) {
      for (const FoundSoftReference& found : std::exchange(references_.soft, {})) {
        if (!live_.is_live(found.referent) && !queue.add(found))
          references_.weak.push_back(Object::at(found.reference));
      }
      if (queue.size() == 0) return;
      if (marked_bytes_ >= *most_live_) break;
      const size_t count = has_room_for_all ? queue.size() : queue.size() / steps + 1;
      for (const SoftQueue::Entry entry : queue.take(count)) leader_.reach(entry.referent);
      mark_reached();
    }
    outcome_.has_lacked_room = true;
    for (const SoftQueue::Entry entry : queue.take(queue.size()))
      references_.weak.push_back(Object::at(entry.reference));
  }

  void compact() {
    live_.count_live_words(workers_);
    Forwarder forwarder(live_);
    const auto forward = [&](Ref& cell) { forwarder.visit(cell); };
    visit_common_roots(forwarder);
    LoaderData::for_each([&](LoaderData& data) { data.for_each_root(forward); });
    Heap::get().roots.update_weak(false, forward);
    compact_old_space(spaces_, live_, workers_);
  }

  Workers& workers_;
  const SoftLimits soft_limits_;
  LiveMap live_;
  Marker leader_{live_};
  SharedWork<Marker::Task> work_;
  std::mutex mutex_;  // For what helpers hand in.
  size_t marked_bytes_ = 0;
  std::optional<size_t> most_live_;
  SoftOutcome outcome_;
};

}  // namespace

SoftOutcome collect_old(Spaces& spaces, Workers& workers, SoftLimits soft_limits) {
  return OldCollector(spaces, workers, soft_limits).run();
}

}  // namespace vm

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "base/settings/options.hpp"
#include "heap/births.hpp"
#include "heap/collector.hpp"
#include "heap/evacuator.hpp"
#include "heap/shared_work.hpp"

namespace vm {
namespace {

// Lists the young objects that roots name.
struct YoungRootList final : RootVisitor {
  explicit YoungRootList(const Spaces& all) : spaces(all) {}

  void visit(Ref& cell) override {
    if (spaces.is_young(cell)) objects.push_back(cell);
  }
  void keep_class(Klass* /*klass*/) override {}
  bool wants_old() const override { return false; }

  const Spaces& spaces;
  std::vector<Ref> objects;
};

// A copying collector. One thread copies the objects that roots name, and workers share the cards and all that follows.
class YoungCollector final : public Collector {
 public:
  YoungCollector(Spaces& spaces, Workers& workers, size_t survivor_room)
      : Collector(spaces),
        survivor_room_(survivor_room),
        cards_(spaces),
        leader_(spaces, cards_, survivor_room),
        work_(workers, may_share(spaces, workers), [this] { help(); }) {}

  void run() {
    if (Births::exists()) Births::get().begin_young_collection(spaces_.eden.top, spaces_.old.begin);
    leader_.take_last_card();
    if (options().schedule.has_clock) copy_in_fixed_order();
    visit_common_roots(*this);
    LoaderData::for_each_with_young_roots([this](LoaderData& data) { scan_roots_of(data); });
    drain();
    process_weak_references(true);
    leader_.retire_buffers();
    spaces_.eden.top = spaces_.eden.begin;
    spaces_.survivors.top = spaces_.survivors.begin;
    std::swap(spaces_.survivors, spaces_.spare);
  }

  void visit(Ref& cell) override {
    if (leader_.is_collected(cell)) cell = leader_.evacuate_root(cell);
  }
  void keep_class(Klass* /*klass*/) override {}
  bool wants_old() const override { return false; }

 private:
  // The race between workers decides addresses, and leaves gaps that need room.
  static bool may_share(Spaces& spaces, const Workers& workers) {
    if (options().schedule.has_clock || Births::exists()) return false;
    const size_t young = spaces.eden.used() + spaces.survivors.used();
    const size_t needed = young + CopyBuffer::most_waste(young, workers.limit());
    return needed <= spaces.old.room() && spaces.commit_old(spaces.old.used() + needed);
  }

  // The order of copying decides addresses, and so which objects overflow the survivor space. Tiers name the same
  // objects in other orders, and some of them twice. So this copies by address, and the roots are updated afterwards.
  void copy_in_fixed_order() {
    LoaderData::for_each_with_young_roots([this](LoaderData& data) { scan_roots_of(data); });
    drain();
    YoungRootList roots(spaces_);
    visit_common_roots(roots);
    std::ranges::sort(roots.objects);
    for (Ref& copy : roots.objects) visit(copy);
  }

  bool survives(Ref& cell) override {
    if (!leader_.is_collected(cell)) return true;
    const Ref copy = Evacuator::copy_of(cell);
    if (copy != Ref::null) cell = copy;
    return copy != Ref::null;
  }

  void drain() override {
    work_.lead(leader_);
    references_.take_from(leader_.references);
  }

  void help() {
    Evacuator helper(spaces_, cards_, survivor_room_);
    work_.join(helper);
    const std::lock_guard lock(mutex_);
    references_.take_from(helper.references);
  }

  void scan_roots_of(LoaderData& data) {
    if (!std::exchange(data.may_have_young_roots, false)) return;
    data.for_each_root([&](Ref& cell) {
      visit(cell);
      if (spaces_.is_young(cell)) data.may_have_young_roots = true;
    });
  }

  const size_t survivor_room_;
  DirtyCards cards_;
  Evacuator leader_;
  SharedWork<Ref*> work_;
  std::mutex mutex_;  // For what helpers hand in.
};

}  // namespace

void collect_young(Spaces& spaces, Workers& workers, size_t survivor_room) {
  YoungCollector(spaces, workers, survivor_room).run();
}

}  // namespace vm

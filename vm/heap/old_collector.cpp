#include <cstring>

#include "heap/collector.hpp"
#include "heap/heap.hpp"
#include "heap/live_map.hpp"
#include "heap/object_references.hpp"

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

class OldCollector final : public Collector {
 public:
  OldCollector(Spaces& spaces, bool clear_soft_references)
      : Collector(spaces, clear_soft_references), live_(spaces.old) {}

  void run() {
    LoaderData::for_each([](LoaderData& data) { data.is_marked = false; });
    LoaderData::for_each([this](LoaderData& data) {
      if (data.is_pinned()) keep(data);
    });
    visit_common_roots(*this);
    drain();
    process_weak_references(false);
    LoaderData::unload_unmarked();
    compact();
  }

  void visit(Ref& cell) override {
    if (cell == Ref::null || live_.is_live(cell)) return;
    live_.mark_start(cell);
    unscanned_.push_back(cell);
  }
  void keep_class(Klass* klass) override { keep(klass->loader_data()); }

 private:
  bool survives(Ref& cell) override { return live_.is_live(cell); }

  void keep(LoaderData& data) {
    if (data.is_marked) return;
    data.is_marked = true;
    data.for_each_root([this](Ref& cell) { visit(cell); });
  }

  void drain() override {
    while (!unscanned_.empty()) {
      const Ref ref = unscanned_.back();
      unscanned_.pop_back();
      Object* object = Object::at(ref);
      Klass* klass = object->klass();
      live_.mark_extent(ref, size_of(object, klass));
      keep_class(klass);
      for_each_strong_reference(object, klass, [this](Ref& cell) { visit(cell); });
      if (klass->shape != Shape::plain) scan_special(object, klass);
    }
  }

  void scan_special(Object* object, const Klass* klass) {
    if (klass->shape == Shape::mirror) {
      keep_class(Klass::of_mirror(object));
    } else if (klass->shape == Shape::class_loader) {
      if (auto* data = object->field<LoaderData*>(known::loader_data)) keep(*data);
    } else if (klass->is_reference_class() && !defer(object)) {
      visit(object->field<Ref>(known::reference_referent));
    }
  }

  void compact() {
    live_.count_live_words();
    Forwarder forwarder(live_);
    const auto forward = [&](Ref& cell) { forwarder.visit(cell); };
    visit_common_roots(forwarder);
    LoaderData::for_each([&](LoaderData& data) { data.for_each_root(forward); });
    Heap::get().roots.update_weak(false, forward);

    Space& old = spaces_.old;
    std::memset(card_of(heap_base + old.begin), 0, (old.used() >> card_shift) + 1);
    old.top = old.begin;
    for (Ref ref = live_.next_live(old.begin); ref != Ref::null;) {
      Object* object = Object::at(ref);
      const Klass* klass = object->klass();
      const size_t size = size_of(object, klass);
      for_each_reference(object, klass, forward);
      Object* place = Space::object_at(spaces_.allocate_old(size));
      if (place != object) std::memmove(place->bytes(), object->bytes(), size);
      ref = live_.next_live(Space::offset_of(ref) + size);
    }
  }

  LiveMap live_;
  std::vector<Ref> unscanned_;
};

}  // namespace

void collect_old(Spaces& spaces, bool clear_soft_references) { OldCollector(spaces, clear_soft_references).run(); }

}  // namespace vm

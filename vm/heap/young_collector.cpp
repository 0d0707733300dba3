#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/settings/options.hpp"
#include "heap/births.hpp"
#include "heap/collector.hpp"
#include "heap/object_references.hpp"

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

// A copying collector. A copied object's class word is zero, and its mark word is the forwarding pointer.
class YoungCollector final : public Collector {
 public:
  YoungCollector(Spaces& spaces, size_t survivor_room)
      : Collector(spaces, false),
        target_(spaces.spare),
        target_limit_(std::min(target_.end, target_.begin + survivor_room)),
        old_end_(spaces.old.top) {}

  void run() {
    if (births_ != nullptr) births_->begin_young_collection(spaces_.eden.top, spaces_.old.begin);
    scan_dirty_cards();
    if (options().schedule.has_clock) copy_in_fixed_order();
    visit_common_roots(*this);
    LoaderData::for_each([this](LoaderData& data) { scan_roots_of(data); });
    drain();
    process_weak_references(true);
    spaces_.eden.top = spaces_.eden.begin;
    spaces_.survivors.top = spaces_.survivors.begin;
    std::swap(spaces_.survivors, spaces_.spare);
  }

  void visit(Ref& cell) override {
    if (is_collected(cell)) cell = evacuate(Object::at(cell));
  }
  void keep_class(Klass* /*klass*/) override {}
  bool wants_old() const override { return false; }

 private:
  static constexpr uint32_t tenuring_age = 2 * Mark::age_unit;

  bool is_collected(Ref ref) const { return spaces_.is_young(ref) && !target_.holds(ref); }

  // The order of copying decides addresses, and so which objects overflow the survivor space. Tiers name the same
  // objects in other orders, and some of them twice. So this copies by address, and the roots are updated afterwards.
  void copy_in_fixed_order() {
    LoaderData::for_each([this](LoaderData& data) { scan_roots_of(data); });
    drain();
    YoungRootList roots(spaces_);
    visit_common_roots(roots);
    std::ranges::sort(roots.objects);
    for (Ref& copy : roots.objects) visit(copy);
  }

  bool survives(Ref& cell) override {
    if (!is_collected(cell)) return true;
    Object* object = Object::at(cell);
    if (object->klass() != nullptr) return false;
    cell = object->field<Ref>(Object::mark_offset);
    return true;
  }

  Ref evacuate(Object* object) {
    const Klass* klass = object->klass();
    auto& mark = object->field<uint32_t>(Object::mark_offset);
    if (klass == nullptr) return static_cast<Ref>(mark);
    const size_t size = size_of(object, klass);
    size_t place = target_.top;
    if ((mark & Mark::age_mask) < tenuring_age && size <= target_limit_ - place) {
      target_.top += size;
      mark += Mark::age_unit;
    } else {
      place = spaces_.allocate_old(size);
    }
    Object* moved = Space::object_at(place);
    copy(moved->bytes(), object->bytes(), size);
    object->field<LowAddress>(Object::klass_offset) = 0;
    mark = static_cast<uint32_t>(place >> ref_shift);
    if (births_ != nullptr) [[unlikely]] {
      births_->note_copy(object->ref(), moved->ref());
    }
    note_references(moved, klass);
    return static_cast<Ref>(mark);
  }

  void note(Ref& cell) {
    if (!spaces_.is_young(cell)) return;
    __builtin_prefetch(Object::at(cell), 1);
    unvisited_.push_back(&cell);
  }

  // Last first, so that copying goes depth first, in the order in which programs usually allocate and walk.
  void note_references(Object* moved, const Klass* klass) {
    if (klass->shape == Shape::plain) [[likely]] {
      const std::span<const uint32_t> offsets = klass->reference_offsets();
      std::for_each(offsets.rbegin(), offsets.rend(), [&](uint32_t offset) { note(moved->field<Ref>(offset)); });
      return;
    }
    const auto first = static_cast<ptrdiff_t>(unvisited_.size());
    for_each_strong_reference(moved, klass, [this](Ref& cell) { note(cell); });
    std::reverse(unvisited_.begin() + first, unvisited_.end());
    if (!klass->is_reference_class()) return;
    Ref& referent = moved->field<Ref>(known::reference_referent);
    if (is_collected(referent) && !defer(moved)) note(referent);
  }

  // Most objects are a few words, too short for a call to pay.
  static void copy(uint8_t* to, const uint8_t* from, size_t size) {
    if (size > 32) {
      std::memcpy(to, from, size);
    } else if (size >= 16) {
      std::memcpy(to, from, 16);
      std::memcpy(to + size - 16, from + size - 16, 16);
    } else {
      std::memcpy(to, from, 8);
    }
  }

  void visit_in_old(Ref& cell) {
    if (!spaces_.is_young(cell)) return;
    visit(cell);
    if (spaces_.is_young(cell)) *card_of(&cell) = dirty_card;
  }

  void drain() override {
    const auto* const old_space = reinterpret_cast<const Ref*>(heap_base + spaces_.old.begin);
    while (!unvisited_.empty()) {
      Ref* cell = unvisited_.back();
      unvisited_.pop_back();
      *cell = evacuate(Object::at(*cell));
      if (cell >= old_space && spaces_.is_young(*cell)) *card_of(cell) = dirty_card;
    }
  }

  void scan_dirty_cards() {
    if (old_end_ == spaces_.old.begin) return;
    uint8_t* const first = card_of(heap_base);
    uint8_t* const end = card_of(heap_base + old_end_ - 1) + 1;
    for (uint8_t* card = card_of(heap_base + spaces_.old.begin);; card++) {
      card = static_cast<uint8_t*>(std::memchr(card, dirty_card, end - card));
      if (card == nullptr) return;
      *card = 0;
      scan_card(card - first);
    }
  }

  void scan_card(size_t card) {
    const size_t end = std::min((card + 1) << card_shift, old_end_);
    Ref* const low = reinterpret_cast<Ref*>(heap_base + (card << card_shift));
    Ref* const high = reinterpret_cast<Ref*>(heap_base + end);
    for (size_t offset = spaces_.object_covering(card); offset < end;) {
      Object* object = Space::object_at(offset);
      const Klass* klass = object->klass();
      if (klass->shape == Shape::reference_array) {
        Ref* const last = std::min(high, object->elements<Ref>() + object->length());
        for (Ref* cell = std::max(low, object->elements<Ref>()); cell < last; cell++) visit_in_old(*cell);
      } else {
        for_each_reference(object, klass, [&](Ref& cell) {
          if (&cell >= low && &cell < high) visit_in_old(cell);
        });
      }
      offset += size_of(object, klass);
    }
  }

  void scan_roots_of(LoaderData& data) {
    if (!std::exchange(data.may_have_young_roots, false)) return;
    data.for_each_root([&](Ref& cell) {
      visit(cell);
      if (spaces_.is_young(cell)) data.may_have_young_roots = true;
    });
  }

  Births* const births_ = Births::exists() ? &Births::get() : nullptr;
  Space& target_;
  size_t target_limit_;
  size_t old_end_;               // Before anything was promoted.
  std::vector<Ref*> unvisited_;  // Cells of copied objects that still name the originals.
};

}  // namespace

void collect_young(Spaces& spaces, size_t survivor_room) { YoungCollector(spaces, survivor_room).run(); }

}  // namespace vm

#include <cstring>
#include <utility>

#include "heap/collector.hpp"
#include "heap/object_references.hpp"

namespace vm {
namespace {

// A copied object's class word is zero, and its mark word says where it went.
class YoungCollector final : public Collector {
 public:
  YoungCollector(Spaces& spaces, size_t survivor_room)
      : Collector(spaces, false),
        target_(spaces.spare),
        target_limit_(std::min(target_.end, target_.begin + survivor_room)),
        target_scan_(target_.begin),
        old_scan_(spaces.old.top) {}

  void run() {
    scan_dirty_cards();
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

 private:
  static constexpr uint32_t tenuring_age = 2 * Mark::age_unit;

  bool is_collected(Ref ref) const { return spaces_.is_young(ref) && !target_.holds(ref); }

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
    copy(Space::object_at(place)->bytes(), object->bytes(), size);
    object->field<LowAddress>(Object::klass_offset) = 0;
    mark = static_cast<uint32_t>(place >> ref_shift);
    return static_cast<Ref>(mark);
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

  template <typename Visit>
  size_t scan_copy(size_t offset, Visit visit_cell) {
    Object* object = Space::object_at(offset);
    const Klass* klass = object->klass();
    for_each_strong_reference(object, klass, visit_cell);
    if (klass->is_reference_class()) [[unlikely]] {
      Ref& referent = object->field<Ref>(known::reference_referent);
      if (!is_collected(referent) || !defer(object)) visit_cell(referent);
    }
    return size_of(object, klass);
  }

  void drain() override {
    while (target_scan_ < target_.top || old_scan_ < spaces_.old.top) {
      while (target_scan_ < target_.top) target_scan_ += scan_copy(target_scan_, [this](Ref& cell) { visit(cell); });
      while (old_scan_ < spaces_.old.top) old_scan_ += scan_copy(old_scan_, [this](Ref& cell) { visit_in_old(cell); });
    }
  }

  void scan_dirty_cards() {
    if (old_scan_ == spaces_.old.begin) return;
    uint8_t* const first = card_of(heap_base);
    uint8_t* const end = card_of(heap_base + old_scan_ - 1) + 1;
    for (uint8_t* card = card_of(heap_base + spaces_.old.begin);; card++) {
      card = static_cast<uint8_t*>(std::memchr(card, dirty_card, end - card));
      if (card == nullptr) return;
      *card = 0;
      scan_card(card - first);
    }
  }

  void scan_card(size_t card) {
    const size_t end = std::min((card + 1) << card_shift, old_scan_);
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

  Space& target_;
  size_t target_limit_;
  size_t target_scan_;
  size_t old_scan_;
};

}  // namespace

void collect_young(Spaces& spaces, size_t survivor_room) { YoungCollector(spaces, survivor_room).run(); }

}  // namespace vm

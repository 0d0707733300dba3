#include <algorithm>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "heap/collector.hpp"
#include "heap/heap.hpp"
#include "heap/live_map.hpp"
#include "heap/object_references.hpp"

namespace vm {
namespace {

// Runs after a collection, when eden is empty and the other spaces are whole objects and gaps of zeros.
class HeapVerifier final : public RootVisitor {
 public:
  explicit HeapVerifier(Spaces& spaces)
      : spaces_(spaces), survivor_starts_(spaces.survivors), old_starts_(spaces.old) {}

  void run() {
    spaces_.survivors.for_each_object([this](Object* object) { survivor_starts_.mark_start(object->ref()); });
    spaces_.old.for_each_object([this](Object* object) { old_starts_.mark_start(object->ref()); });
    check_covering_objects();

    const auto check_root = [this](Ref& cell) { visit(cell); };
    Heap::get().roots.visit_strong(*this);
    Heap::get().roots.globals(Strength::weak).for_each(check_root);
    LoaderData::for_each([&](LoaderData& data) { data.for_each_root(check_root); });
    spaces_.survivors.for_each_object([this](Object* object) { check_fields(object, false); });
    spaces_.old.for_each_object([this](Object* object) { check_fields(object, true); });
  }

  void visit(Ref& cell) override { guarantee(is_valid(cell), "heap verification: a root is not an object"); }
  void keep_class(Klass* /*klass*/) override {}

 private:
  // A card's first byte is in the object that is noted for it, or else in a gap.
  void check_covering_objects() const {
    for (size_t offset = spaces_.old.begin; offset < spaces_.old.top; offset += Spaces::card_size) {
      const size_t start = spaces_.object_covering(offset >> card_shift);
      Object* object = Space::object_at(start);
      const bool is_right =
          start >= spaces_.old.begin && start <= offset &&
          (old_starts_.is_live(object->ref()) ? offset < start + object->size()
                                              : std::all_of(object->bytes(), heap_base + offset + object_alignment,
                                                            [](uint8_t byte) { return byte == 0; }));
      guarantee(is_right, "heap verification: a card names the wrong object");
    }
  }

  bool is_valid(Ref ref) const {
    return ref == Ref::null || (spaces_.survivors.holds(ref) && survivor_starts_.is_live(ref)) ||
           (spaces_.old.holds(ref) && old_starts_.is_live(ref));
  }

  void check_fields(Object* object, bool is_old) const {
    for_each_reference(object, object->klass(), [&](Ref& cell) {
      const bool lacks_card = is_old && spaces_.is_young(cell) && *card_of(&cell) != dirty_card;
      if (is_valid(cell) && !lacks_card) return;
      fatal(format("heap verification: the reference at offset {} of a {} {}",
                   reinterpret_cast<uint8_t*>(&cell) - object->bytes(), object->klass()->external_name(),
                   is_valid(cell) ? "has no card" : "is not an object"));
    });
  }

  Spaces& spaces_;
  LiveMap survivor_starts_;
  LiveMap old_starts_;
};

}  // namespace

void verify_heap(Spaces& spaces) { HeapVerifier(spaces).run(); }

}  // namespace vm

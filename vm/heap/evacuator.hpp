#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "heap/births.hpp"
#include "heap/copy_buffer.hpp"
#include "heap/dirty_cards.hpp"
#include "heap/found_references.hpp"
#include "heap/spaces.hpp"
#include "heap/work_stack.hpp"

namespace vm {

// One worker of a young collection, and a tracer for SharedWork. It copies objects to the spare survivor space or to
// the old space. The original's class word becomes zero, and its mark word the forwarding pointer.
class alignas(unshared_alignment) Evacuator {
 public:
  // It fills the spare survivor space no further than `survivor_room`.
  Evacuator(Spaces& spaces, DirtyCards& cards, size_t survivor_room);

  bool is_collected(Ref ref) const {
    return spaces_.is_young(ref) && Space::offset_of(ref) - spaces_.spare.begin >= survivor_room_;
  }
  // Null if it has not been copied. These three are for a worker that is alone.
  static Ref copy_of(Ref original);
  Ref evacuate_root(Ref original);
  void take_last_card();

  bool run(size_t effort, bool is_alone);
  bool has_common_work() const { return cards_.has_stripes(); }
  // Brings the tops of the spaces up to date.
  void retire_buffers();

  WorkStack<Ref*> stack;  // Cells of copied or old objects that still name originals.
  FoundReferences references;

 private:
  template <bool is_alone>
  bool run(size_t effort);
  template <bool is_alone>
  Ref evacuate(Object* original);
  void note(Ref& cell);
  void note_references(Object* moved, const Klass* klass);
  bool scan_cards();

  Spaces& spaces_;
  DirtyCards& cards_;
  const size_t survivor_room_;
  Births* const births_ = Births::exists() ? &Births::get() : nullptr;
  CopyBuffer survivors_;
  CopyBuffer promoted_;
  std::vector<uint32_t> unscanned_cards_;
  size_t effort_ = 0;  // In this spell.
};

}  // namespace vm

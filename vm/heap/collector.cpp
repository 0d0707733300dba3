#include "heap/collector.hpp"

#include <algorithm>
#include <utility>

#include "base/settings/options.hpp"
#include "heap/heap.hpp"
#include "object/known.hpp"

namespace vm {
namespace {

Ref& referent_of(Object* reference) { return reference->field<Ref>(known::reference_referent); }

// Empties the list. The order in which marking finds references depends on that of the roots, and so on the tier,
// and on the race between workers.
std::vector<Object*> take_in_order(std::vector<Object*>& references) {
  if (options().schedule.has_clock) std::ranges::sort(references);
  return std::exchange(references, {});
}

}  // namespace

void Collector::visit_common_roots(RootVisitor& visitor) {
  Heap::get().roots.visit_strong(visitor);
  visitor.visit(spaces_.pending_references);
}

void Collector::process_weak_references(bool young_only) {
  clear_dead_referents(references_.weak);
  while (!references_.finalizable.empty()) revive_finalizable_referents();
  clear_dead_referents(references_.weak);
  clear_dead_referents(references_.phantom);
  Heap::get().roots.update_weak(young_only, [this](Ref& cell) {
    if (!survives(cell)) cell = Ref::null;
  });
}

void Collector::clear_dead_referents(std::vector<Object*>& references) {
  for (Object* reference : take_in_order(references)) {
    if (survives(referent_of(reference))) {
      reference->remember(known::reference_referent);
    } else {
      make_pending(spaces_, reference);
    }
  }
}

// First finds all the dead referents, and only then marks them, so that objects which reach each other are finalized
// together.
void Collector::revive_finalizable_referents() {
  const std::vector<Object*> references = take_in_order(references_.finalizable);
  std::vector<Object*> dead;
  for (Object* reference : references) {
    if (!survives(referent_of(reference))) dead.push_back(reference);
    reference->remember(known::reference_referent);
  }
  for (Object* reference : dead) {
    visit(referent_of(reference));
    make_pending(spaces_, reference);
  }
  drain();
}

void make_pending(Spaces& spaces, Object* reference) {
  if (reference->klass()->shape == Shape::final_reference) {
    reference->store_ref(known::reference_next, reference->ref());
  } else {
    referent_of(reference) = Ref::null;
  }
  reference->store_ref(known::reference_discovered, std::exchange(spaces.pending_references, reference->ref()));
}

}  // namespace vm

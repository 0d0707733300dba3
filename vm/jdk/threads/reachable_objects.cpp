#include "jdk/threads/reachable_objects.hpp"

#include <climits>
#include <vector>

#include "heap/heap.hpp"
#include "heap/object_references.hpp"

namespace vm {
namespace {

class Worklist : public RootVisitor {
 public:
  void visit(Ref& cell) override {
    const auto index = static_cast<size_t>(cell);
    uint8_t& byte = seen_.begin()[index / CHAR_BIT];
    const uint8_t bit = 1 << index % CHAR_BIT;
    if (cell == Ref::null || (byte & bit) != 0) return;
    byte |= bit;
    unvisited_.push_back(cell);
  }
  void keep_class(Klass*) override {}

  // Null at the end.
  Object* take() {
    if (unvisited_.empty()) return nullptr;
    Object* object = Object::at(unvisited_.back());
    unvisited_.pop_back();
    return object;
  }

 private:
  Mapping seen_{heap_reach / object_alignment / CHAR_BIT, Usage::sparse};
  std::vector<Ref> unvisited_;
};

}  // namespace

void for_each_reachable_object(const std::function<void(Object*)>& visit) {
  Worklist worklist;
  const auto add = [&](Ref& cell) { worklist.visit(cell); };
  Heap::get().roots.visit_strong(worklist);
  LoaderData::for_each([&](LoaderData& data) { data.for_each_root(add); });
  while (Object* object = worklist.take()) {
    visit(object);
    for_each_strong_reference(object, object->klass(), add);
  }
}

}  // namespace vm

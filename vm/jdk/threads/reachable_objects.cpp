#include "jdk/threads/reachable_objects.hpp"

#include "heap/heap.hpp"
#include "heap/object_references.hpp"
#include "heap/object_worklist.hpp"

namespace vm {
namespace {

struct Worklist final : ObjectWorklist, RootVisitor {
  void visit(Ref& cell) override { add(cell); }
  void keep_class(Klass*) override {}
};

}  // namespace

void for_each_reachable_object(const std::function<void(Object*)>& visit) {
  Worklist worklist;
  const auto add = [&](Ref object) { worklist.add(object); };
  Heap::get().roots.visit_strong(worklist);
  LoaderData::for_each([&](LoaderData& data) { data.for_each_root(add); });
  while (Object* object = worklist.take()) {
    visit(object);
    for_each_strong_reference(object, object->klass(), add);
  }
}

}  // namespace vm

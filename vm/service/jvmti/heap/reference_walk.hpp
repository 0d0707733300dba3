#pragma once

#include <jvmti.h>

#include "heap/object_worklist.hpp"
#include "service/heap/heap_walk.hpp"
#include "service/jvmti/heap/field_indices.hpp"

namespace vm::jvmti {

// Follows references as the Java language sees them, while the world is stopped. A subclass tells an agent of each.
class ReferenceWalk {
 public:
  void walk_from(Ref object);
  void report_roots();
  void follow_reported();
  // Goes on, as if from further roots, to the objects that only the VM's own links keep alive, such as call sites.
  void follow_links_of_vm();

 protected:
  enum class Next : uint8_t { follow, pass_over, abort };

  struct Edge {
    jvmtiHeapReferenceKind kind;
    Ref referrer;
    Ref target;  // Not null.
    jint index;  // Of the field, the element or the constant; otherwise `no_index`.
  };
  static constexpr jint no_index = -1;

  ~ReferenceWalk() = default;

  virtual Next on_root(const HeapRoot& root) = 0;
  virtual Next on_edge(const Edge& edge) = 0;
  // After the object's edges. False aborts the walk.
  virtual bool on_values(Object* /*object*/, FieldIndices::Fields /*fields*/) { return true; }

 private:
  void report_root(const HeapRoot& root);
  void report_edge(jvmtiHeapReferenceKind kind, Object* referrer, Ref target, jint index = no_index);
  void obey(Next next, Ref object);
  void visit(Object* object);
  void visit_class(Object* mirror, Klass* klass);
  void visit_constants(Object* mirror, Klass* klass);
  void visit_loader(Object* loader);
  bool is_reached(LoaderData& data) const;

  FieldIndices fields_;
  ObjectWorklist worklist_;
  bool is_aborted_ = false;
};

}  // namespace vm::jvmti

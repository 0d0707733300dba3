#include "service/jvmti/heap/reference_walk.hpp"

#include <algorithm>
#include <unordered_set>

#include "loader/linkage.hpp"

namespace vm::jvmti {

void ReferenceWalk::walk_from(Ref object) {
  worklist_.add(object);
  follow_reported();
}

void ReferenceWalk::report_roots() {
  for_each_heap_root([this](const HeapRoot& root) { report_root(root); });
}

void ReferenceWalk::follow_reported() {
  while (Object* object = is_aborted_ ? nullptr : worklist_.take()) visit(object);
}

void ReferenceWalk::follow_links_of_vm() {
  std::unordered_set<const LoaderData*> done;
  for (size_t before = SIZE_MAX; done.size() != before && !is_aborted_;) {
    before = done.size();
    LoaderData::for_each([&](LoaderData& data) {
      if (done.contains(&data) || !is_reached(data)) return;
      done.insert(&data);
      const auto report_if_new = [this](Ref object) {
        if (object != Ref::null && !worklist_.has_had(object)) report_root({HeapRoot::Kind::other, object});
      };
      for_each_linked_object(data, report_if_new);
      report_if_new(data.loader_object().ref());
      follow_reported();
    });
  }
}

bool ReferenceWalk::is_reached(LoaderData& data) const {
  const auto has_had = [this](const Klass* klass) { return worklist_.has_had(class_object_of(klass)); };
  return data.is_pinned() || std::ranges::any_of(data.classes(), has_had);
}

void ReferenceWalk::report_root(const HeapRoot& root) {
  if (!is_aborted_) obey(on_root(root), root.object);
}

void ReferenceWalk::report_edge(jvmtiHeapReferenceKind kind, Object* referrer, Ref target, jint index) {
  if (target != Ref::null && !is_aborted_) obey(on_edge({kind, referrer->ref(), target, index}), target);
}

void ReferenceWalk::obey(Next next, Ref object) {
  is_aborted_ = next == Next::abort;
  if (next == Next::follow) worklist_.add(object);
}

void ReferenceWalk::visit(Object* object) {
  const Klass* klass = object->klass();
  if (klass->shape == Shape::mirror) {
    visit_class(object, Klass::of_mirror(object));
  } else {
    report_edge(JVMTI_HEAP_REFERENCE_CLASS, object, class_object_of(klass));
  }
  if (klass->shape == Shape::class_loader) visit_loader(object);
  for (jint i = 0; klass->shape == Shape::reference_array && i < object->length(); i++) {
    report_edge(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, object, object->elements<Ref>()[i], i);
  }
  const FieldIndices::Fields fields = fields_.of(object);
  for (const auto [index, field] : fields.list) {
    if (field->type == BasicType::reference) report_edge(fields.kind, object, object->field<Ref>(field->offset), index);
  }
  if (!is_aborted_) is_aborted_ = !on_values(object, fields);
}

void ReferenceWalk::visit_class(Object* mirror, Klass* klass) {
  if (!klass->has_file()) return;
  if (const Klass* super = klass->super(); super != nullptr && super->super() != nullptr) {
    report_edge(JVMTI_HEAP_REFERENCE_SUPERCLASS, mirror, class_object_of(super));
  }
  const ClassContext context(klass);
  report_edge(JVMTI_HEAP_REFERENCE_CLASS_LOADER, mirror, context.loader);
  report_edge(JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, mirror, context.protection_domain);
  report_edge(JVMTI_HEAP_REFERENCE_SIGNERS, mirror, context.signers);
  for (const Klass* interface : klass->interfaces()) {
    report_edge(JVMTI_HEAP_REFERENCE_INTERFACE, mirror, class_object_of(interface));
  }
  visit_constants(mirror, klass);
}

void ReferenceWalk::visit_constants(Object* mirror, Klass* klass) {
  auto* linkage = klass->newest_version().linkage.find<Linkage>();
  const ConstantPool& pool = klass->newest_version().file().pool;
  for (uint16_t index = 1; linkage != nullptr && index < pool.size(); index++) {
    Ref constant = Ref::null;
    if (pool.tag(index) == Tag::class_) constant = class_object_of(linkage->entry(index).find<Klass>());
    if (pool.tag(index) == Tag::string) constant = Handle::of_cell(linkage->entry(index).find<const Ref>()).ref();
    report_edge(JVMTI_HEAP_REFERENCE_CONSTANT_POOL, mirror, constant, index);
  }
}

// On HotSpot a list in the loader leads to its classes. Here that list is empty.
void ReferenceWalk::visit_loader(Object* loader) {
  auto* data = loader->field<LoaderData*>(known::loader_data);
  if (data == nullptr) return;
  for (const Klass* klass : data->classes()) report_edge(JVMTI_HEAP_REFERENCE_OTHER, loader, class_object_of(klass));
}

}  // namespace vm::jvmti

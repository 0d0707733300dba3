#include "service/jvmti/heap/field_indices.hpp"

#include <algorithm>

namespace vm::jvmti {

FieldIndices::Fields FieldIndices::of(Object* object) {
  if (object->klass()->shape != Shape::mirror) return {JVMTI_HEAP_REFERENCE_FIELD, of_class(object->klass()).instance};
  Klass* described = Klass::of_mirror(object);
  if (described->state == ClassState::loaded) return {JVMTI_HEAP_REFERENCE_STATIC_FIELD, {}};
  return {JVMTI_HEAP_REFERENCE_STATIC_FIELD, of_class(described).statics};
}

// The fields of all interfaces come first, then those of the superclasses from Object down. Statics count too.
const FieldIndices::OfClass& FieldIndices::of_class(Klass* klass) {
  const auto [entry, is_new] = classes_.try_emplace(klass);
  OfClass& result = entry->second;
  if (!is_new) return result;
  jint next = 0;
  for (Klass* interface : klass->all_interfaces()) next += static_cast<jint>(interface->fields().size());
  std::vector<Klass*> holders;
  for (Klass* holder = klass; holder != nullptr; holder = holder->super()) holders.push_back(holder);
  std::ranges::reverse(holders);
  for (Klass* holder : holders) {
    for (const Field& field : holder->fields()) {
      if (field.is_injected()) continue;
      const IndexedField indexed{next++, &field};
      if (!field.flags.is_static()) {
        result.instance.push_back(indexed);
      } else if (holder == klass) {
        result.statics.push_back(indexed);
      }
    }
  }
  return result;
}

}  // namespace vm::jvmti

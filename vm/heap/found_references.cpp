#include "heap/found_references.hpp"

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"

namespace vm {

bool FoundReferences::defer(Object* reference) {
  const Ref referent = reference->field<Ref>(known::reference_referent);
  // A replay clears the references that its recording names, and no others.
  if (referent == Ref::null || options().recording.is_replayed) return false;
  switch (reference->klass()->shape) {
    case Shape::soft_reference:
      soft.push_back({reference->field<int64_t>(known::soft_reference_timestamp), reference->ref(), referent});
      return true;
    case Shape::weak_reference: weak.push_back(reference); return true;
    case Shape::final_reference:
      if (reference->field<Ref>(known::reference_next) != Ref::null) return false;
      finalizable.push_back(reference);
      return true;
    default: phantom.push_back(reference); return true;
  }
}

void FoundReferences::take_from(FoundReferences& other) {
  const auto append = [](auto& to, auto& from) {
    if (to.empty()) return to.swap(from);
    to.insert(to.end(), from.begin(), from.end());
    from.clear();
  };
  append(soft, other.soft);
  append(weak, other.weak);
  append(finalizable, other.finalizable);
  append(phantom, other.phantom);
}

}  // namespace vm

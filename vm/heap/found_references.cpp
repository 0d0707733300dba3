#include "heap/found_references.hpp"

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"

namespace vm {

bool FoundReferences::defer(Object* reference) {
  // A replay clears the references that its recording names, and no others.
  if (reference->field<Ref>(known::reference_referent) == Ref::null || options().recording.is_replayed) return false;
  switch (reference->klass()->shape) {
    case Shape::soft_reference: soft.push_back(reference); return true;
    case Shape::weak_reference: weak.push_back(reference); return true;
    case Shape::final_reference:
      if (reference->field<Ref>(known::reference_next) != Ref::null) return false;
      finalizable.push_back(reference);
      return true;
    default: phantom.push_back(reference); return true;
  }
}

void FoundReferences::take_from(FoundReferences& other) {
  for (const auto list :
       {&FoundReferences::soft, &FoundReferences::weak, &FoundReferences::finalizable, &FoundReferences::phantom}) {
    (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end());
    (other.*list).clear();
  }
}

}  // namespace vm

#include "loader/overriding.hpp"

#include "object/metadata.hpp"

namespace vm {
namespace {

void mark_overridden(Method& method) {
  if (!method.note_overridden()) Metadata::get().dependencies.invalidate(Assumption::not_overridden, method);
}

// Until now both tiers have left out these constructors' calls of Object's, which registers the finalizer.
void mark_constructors(const Klass* finalizable) {
  for (const Klass* klass = finalizable; klass->super() != nullptr; klass = klass->super()) {
    for (Method& method : klass->methods()) {
      if (!method.is_constructor()) continue;
      mark_overridden(method);
      Metadata::get().dependencies.invalidate(Assumption::no_finalizer, method);
    }
  }
}

}  // namespace

// What the superclass overrides is marked when that is initialised, which comes first.
void note_overriding(const Klass* klass) {
  if (klass->is_interface() || klass->super() == nullptr) return;
  for (uint32_t offset = sizeof(Klass); offset != klass->super()->vtable_end(); offset += sizeof(LowAddress)) {
    Method* inherited = klass->super()->vtable_entry(offset);
    if (klass->vtable_entry(offset) != inherited) mark_overridden(*inherited);
  }
  if (klass->registers_instances()) mark_constructors(klass);
}

}  // namespace vm

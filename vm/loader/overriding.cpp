#include "loader/overriding.hpp"

namespace vm {

// What the superclass overrides is marked when that is initialised, which comes first.
void note_overriding(const Klass* klass) {
  if (klass->is_interface() || klass->super() == nullptr) return;
  for (uint32_t offset = sizeof(Klass); offset != klass->super()->vtable_end(); offset += sizeof(LowAddress)) {
    Method* inherited = klass->super()->vtable_entry(offset);
    if (klass->vtable_entry(offset) != inherited && !inherited->note_overridden())
      discard_code_that_assumes_final(*inherited);
  }
}

}  // namespace vm

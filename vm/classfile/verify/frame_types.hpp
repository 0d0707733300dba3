#pragma once

#include <cstdint>
#include <vector>

#include "base/shared_slots.hpp"
#include "classfile/verify/verification_type.hpp"

namespace vm::verify {

// A subroutine that was entered on every path to a point, and the locals written since.
struct ActiveSubroutine {
  void note_written(uint32_t local);
  bool add_writes_of(const ActiveSubroutine& other);  // Returns whether any was new.

  uint32_t entry;
  std::vector<uint64_t> written;  // A bit for each local.
};

// The types of the locals and the stack at one point in a method.
struct FrameTypes {
  explicit FrameTypes(WorkBudget* budget = nullptr) : locals(budget) {}

  VerificationType local(uint32_t index) const { return locals[index]; }
  void store(uint32_t index, VerificationType type);
  void set_local(uint32_t index, VerificationType type);  // That slot alone.
  // Both on the stack too.
  void replace(VerificationType uninitialized, VerificationType replacement);
  void forget_new_objects();
  const ActiveSubroutine* subroutine(uint32_t entry) const;
  size_t bytes_of_a_copy() const;

  SharedSlots<VerificationType> locals;
  std::vector<VerificationType> stack;
  bool this_is_uninitialized = false;
  std::vector<ActiveSubroutine> subroutines;
  bool handlers_are_due = true;  // Something that an exception handler would see has changed.

 private:
  template <typename Visit>
  void for_each_uninitialized_local(Visit visit);

  bool may_have_uninitialized_local_ = false;  // Spares most searches of the locals.
};

}  // namespace vm::verify

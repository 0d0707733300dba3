#pragma once

#include <cstdint>
#include <vector>

#include "classfile/verify/type.hpp"

namespace vm::verify {

// A subroutine that was entered on every path to a point, and the locals written since.
struct ActiveSubroutine {
  bool has_written(uint32_t local) const { return local < written.size() && written[local]; }
  void note_written(uint32_t local);
  bool add_writes_of(const ActiveSubroutine& other);  // Returns whether any was new.

  uint32_t entry;
  std::vector<bool> written;
};

// The types at one point in a method.
struct Frame {
  Type local(uint32_t index) const { return index < locals.size() ? locals[index] : Type(); }
  void store(uint32_t index, Type type);
  void replace(Type old_type, Type new_type);  // On the stack too.
  const ActiveSubroutine* subroutine(uint32_t entry) const;

  std::vector<Type> locals;  // Those beyond its end are `top`.
  std::vector<Type> stack;
  bool this_is_uninitialized = false;
  std::vector<ActiveSubroutine> subroutines;
  bool handlers_are_due = true;  // Something that an exception handler would see has changed.

 private:
  void set_local(uint32_t index, Type type);
};

}  // namespace vm::verify

#include "classfile/verify/frame.hpp"

#include <algorithm>

namespace vm::verify {

void ActiveSubroutine::note_written(uint32_t local) {
  if (local >= written.size()) written.resize(local + 1);
  written[local] = true;
}

bool ActiveSubroutine::add_writes_of(const ActiveSubroutine& other) {
  bool grew = false;
  for (uint32_t local = 0; local < other.written.size(); local++) {
    if (!other.written[local] || has_written(local)) continue;
    note_written(local);
    grew = true;
  }
  return grew;
}

void Frame::set_local(uint32_t index, Type type) {
  if (index >= locals.size()) locals.resize(index + 1);
  handlers_are_due |= locals[index] != type || !subroutines.empty();
  locals[index] = type;
  for (ActiveSubroutine& active : subroutines) active.note_written(index);
}

void Frame::store(uint32_t index, Type type) {
  if (index > 0 && local(index - 1).is_wide()) set_local(index - 1, Type());
  set_local(index, type);
  if (type.is_wide()) set_local(index + 1, Type());
}

void Frame::replace(Type old_type, Type new_type) {
  for (uint32_t index = 0; index < locals.size(); index++) {
    if (locals[index] == old_type) set_local(index, new_type);
  }
  std::replace(stack.begin(), stack.end(), old_type, new_type);
}

const ActiveSubroutine* Frame::subroutine(uint32_t entry) const {
  for (const ActiveSubroutine& active : subroutines) {
    if (active.entry == entry) return &active;
  }
  return nullptr;
}

}  // namespace vm::verify

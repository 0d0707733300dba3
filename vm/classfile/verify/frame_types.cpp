#include "classfile/verify/frame_types.hpp"

#include <algorithm>
#include <utility>

namespace vm::verify {

void ActiveSubroutine::note_written(uint32_t local) {
  if (local / 64 >= written.size()) written.resize(local / 64 + 1);
  written[local / 64] |= uint64_t{1} << local % 64;
}

bool ActiveSubroutine::add_writes_of(const ActiveSubroutine& other) {
  written.resize(std::max(written.size(), other.written.size()));
  bool grew = false;
  for (size_t i = 0; i < other.written.size(); i++) {
    grew |= (other.written[i] & ~written[i]) != 0;
    written[i] |= other.written[i];
  }
  return grew;
}

void FrameTypes::set_local(uint32_t index, VerificationType type) {
  handlers_are_due |= locals[index] != type || !subroutines.empty();
  locals.set(index, type);
  may_have_uninitialized_local_ |= type.is_uninitialized();
  for (ActiveSubroutine& active : subroutines) active.note_written(index);
}

void FrameTypes::store(uint32_t index, VerificationType type) {
  if (index > 0 && local(index - 1).is_wide()) set_local(index - 1, top_type);
  set_local(index, type);
  if (type.is_wide()) set_local(index + 1, top_type);
}

template <typename Visit>
void FrameTypes::for_each_uninitialized_local(Visit visit) {
  if (!std::exchange(may_have_uninitialized_local_, false)) return;
  locals.for_each([&](uint32_t index, VerificationType type) {
    if (!type.is_uninitialized()) return;
    visit(index, type);
    may_have_uninitialized_local_ |= locals[index].is_uninitialized();
  });
}

void FrameTypes::replace(VerificationType uninitialized, VerificationType replacement) {
  for_each_uninitialized_local([&](uint32_t index, VerificationType type) {
    if (type == uninitialized) set_local(index, replacement);
  });
  std::replace(stack.begin(), stack.end(), uninitialized, replacement);
}

void FrameTypes::forget_new_objects() {
  const auto is_new = [](VerificationType type) { return type.is(VerificationType::Kind::uninitialized); };
  for_each_uninitialized_local([&](uint32_t index, VerificationType type) {
    if (is_new(type)) locals.set(index, top_type);
  });
  std::replace_if(stack.begin(), stack.end(), is_new, top_type);
}

size_t FrameTypes::bytes_of_a_copy() const {
  size_t bytes = locals.bytes_of_a_copy() + stack.size() * sizeof(VerificationType);
  for (const ActiveSubroutine& active : subroutines) bytes += sizeof active + active.written.size() * 8;
  return bytes;
}

const ActiveSubroutine* FrameTypes::subroutine(uint32_t entry) const {
  for (const ActiveSubroutine& active : subroutines) {
    if (active.entry == entry) return &active;
  }
  return nullptr;
}

}  // namespace vm::verify

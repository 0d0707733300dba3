#include "object/handle.hpp"

#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"

namespace vm {

HandleArea::HandleArea() : memory_(64 * megabyte), top_(begin()), limit_(reinterpret_cast<Ref*>(memory_.end())) {}

void HandleArea::grow() noexcept {
  if (memory_.is_at_capacity()) fatal("a thread holds more than 16 million local references");
  const UnfailingAllocation unfailing("for a thread's local references");
  while (!memory_.grow()) draw_on_reserves();
  limit_ = reinterpret_cast<Ref*>(memory_.end());
}

}  // namespace vm

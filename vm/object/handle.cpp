#include "object/handle.hpp"

#include "base/fatal.hpp"

namespace vm {

HandleArea::HandleArea() : memory_(64 * megabyte), top_(begin()), limit_(reinterpret_cast<Ref*>(memory_.end())) {}

void HandleArea::overflow() { fatal("a thread holds more than 16 million local references"); }

}  // namespace vm

#include "replay/shared/run_state.hpp"

#include "base/digest.hpp"
#include "runtime/frames.hpp"
#include "runtime/string_content.hpp"

namespace vm::replay {

uint32_t digest_of_thread() {
  const FrameIterator top;
  const uint64_t place = checksum_of(bytes_of(top->method->name().view())) + top->bci();
  return static_cast<uint32_t>(place) ^ Thread::current().identity_hash_state();
}

uint64_t key_of_string(Ref string) {
  const StringContent content = StringContent::of(string);
  return checksum_of(bytes_of(content.bytes)) + (content.is_utf16 ? 1 : 0);
}

}  // namespace vm::replay

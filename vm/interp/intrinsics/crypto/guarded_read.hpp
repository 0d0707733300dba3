#pragma once

#include <csetjmp>
#include <optional>

namespace vm::intrinsic_body {

inline thread_local sigjmp_buf* guarded_read_exit = nullptr;

// Native memory may be a mapped file that has been cut short. Then this returns nothing, so that the body declines and
// the method meets the fault in its own way. `read` must have nothing to destroy.
template <typename Read>
auto guarded_read(const Read& read) -> std::optional<decltype(read())> {
  sigjmp_buf exit;
  if (sigsetjmp(exit, 0) != 0) {
    guarded_read_exit = nullptr;
    return {};
  }
  guarded_read_exit = &exit;
  const auto result = read();
  guarded_read_exit = nullptr;
  return result;
}

// For the handler of SIGBUS. It returns only if the thread is in no such read.
inline void abandon_guarded_read() {
  if (guarded_read_exit != nullptr) siglongjmp(*guarded_read_exit, 1);
}

}  // namespace vm::intrinsic_body

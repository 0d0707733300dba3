#include "base/os/native_thread.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/memory/memory.hpp"
#include "base/os/float_mode.hpp"
#include "base/os/process_limits.hpp"
#include "base/os/thread_activity.hpp"

namespace vm {
namespace {

// Since Linux 6.17 a process has its own hash table of waiting threads, sized by the processors and as small as 16
// slots. Each wake-up searches one slot, and so would cost in proportion to the threads. Older kernels refuse the call.
void fit_futex_table_to_threads() {
  constexpr int futex_hash = 78;  // PR_FUTEX_HASH, which older headers lack.
  constexpr unsigned long set_slots = 1;
  constexpr unsigned long get_slots = 2;
  constexpr size_t starts_between_looks = 256;
  static std::atomic<size_t> starts = 0;
  if (++starts % starts_between_looks != 0) return;
  const int slots = prctl(futex_hash, get_slots, 0UL, 0UL, 0UL);
  if (slots <= 0) return;
  // Growing it takes milliseconds, so that is left until it is crowded.
  const size_t threads = thread_count_of_process().value_or(0);
  if (threads / 32 > static_cast<size_t>(slots)) prctl(futex_hash, set_slots, 8 * std::bit_ceil(threads), 0UL, 0UL);
}

}  // namespace

int start_native_thread(size_t stack_size, void* (*body)(void*), void* argument, pthread_t* joinable) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, align_up(stack_size, page_size()));
  if (joinable == nullptr) pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  const JavaFloatScope inherited_mode;
  pthread_t detached{};
  const int error = pthread_create(joinable != nullptr ? joinable : &detached, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return error;
}

int start_java_native_thread(size_t stack_size, size_t reserve, bool is_deep, void* (*body)(void*), void* argument,
                             pthread_t* joinable) {
  fit_futex_table_to_threads();
  // Compiled frames, and C++ frames between two of Java's, can be far larger than their share of the Java stack.
  constexpr size_t deep_factor = 24;
  // Java stacks are within these bounds, whatever -Xss says.
  const size_t deep = deep_factor * std::clamp(stack_size, 128 * kilobyte, 2 * gigabyte);
  // Under a limit, untouched stacks must leave room for many threads, and for the heap.
  const size_t share = std::min(address_space_limit(), data_limit()) / 1024;
  for (size_t size = is_deep ? std::min(deep, share) : 0; size > stack_size; size /= 2) {
    if (start_native_thread(size + reserve, body, argument, joinable) == 0) return 0;
  }
  return start_native_thread(stack_size + reserve, body, argument, joinable);
}

}  // namespace vm

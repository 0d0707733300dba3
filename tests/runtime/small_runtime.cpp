#include "runtime/small_runtime.hpp"

#include <thread>
#include <vector>

namespace vm::test {

SmallRuntime& SmallRuntime::get() {
  static SmallRuntime* const made = [] {
    auto* parts = new SmallRuntime();
    Thread::create(megabyte)->attach();
    return parts;
  }();
  return *made;
}

void on_threads(int count, const std::function<void()>& body, const std::function<void()>& meanwhile) {
  std::vector<std::thread> threads;
  for (int i = 0; i < count; i++) {
    threads.emplace_back([&body, thread = Thread::create(megabyte)] {
      thread->attach();
      body();
      Thread::destroy(thread);
    });
  }
  meanwhile();
  const SafeRegion safe;
  for (std::thread& thread : threads) thread.join();
}

}  // namespace vm::test

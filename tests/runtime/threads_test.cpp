#include <catch2/catch.hpp>
#include <thread>

#include "runtime/objects.hpp"
#include "runtime/small_runtime.hpp"

namespace vm::test {
namespace {

TEST_CASE("no other thread runs while the world is stopped") {
  SmallRuntime::get();
  std::atomic<uint64_t> rounds = 0;
  std::atomic<bool> is_over = false;
  const auto spin = [&] {
    for (; !is_over; rounds++) Thread::current().poll();
  };
  on_threads(2, spin, [&] {
    for (int i = 0; i < 20; i++) {
      for (const uint64_t before = rounds; rounds == before;) std::this_thread::yield();
      stop_the_world([&] {
        const uint64_t before = rounds;
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        CHECK(rounds == before);
      });
    }
    is_over = true;
  });
}

TEST_CASE("a thread that has stopped the world may ask to stop it again") {
  SmallRuntime::get();
  const auto is_stopped = [] { return Thread::current().frame_limit == 0; };
  std::vector<bool> seen;
  stop_the_world([&] {
    stop_the_world([&] { seen.push_back(is_stopped()); });
    seen.push_back(is_stopped());
  });
  seen.push_back(is_stopped());
  CHECK(seen == std::vector{true, true, false});
}

TEST_CASE("no object moves while a thread is in a JNI critical region") {
  Klass* node = SmallRuntime::get().node;
  const HandleScope scope;
  const Handle object = new_instance(node);
  const Ref before = object.ref();
  enter_critical_region(Thread::current());
  collect_garbage();
  CHECK(object.ref() == before);
  leave_critical_region(Thread::current());
  collect_garbage();
  CHECK(object.ref() != before);
}

TEST_CASE("no two frames of a thread have the same low 32 bits, however large a stack it asks for") {
  SmallRuntime::get();
  Thread* thread = Thread::create(3 * gigabyte);
  const uintptr_t room = thread->stack_limit() - reinterpret_cast<uintptr_t>(thread->stack_begin());
  Thread::destroy(thread);
  CHECK(room > 3 * gigabyte);
  CHECK(room + 2 * Thread::unchecked_frame_size <= 4 * gigabyte);
}

TEST_CASE("listeners hear an event in their order, and the program is found only once") {
  VmEvents events;
  std::string heard;
  events.program_found.listen([&] { heard += "first "; });
  events.program_found.listen([&] { heard += "second "; });
  events.exit_called.listen([&](int status) { heard += std::to_string(status); });
  events.note_program_found();
  events.note_program_found();
  events.exit_called.post(3);
  CHECK(heard == "first second 3");
}

}  // namespace
}  // namespace vm::test

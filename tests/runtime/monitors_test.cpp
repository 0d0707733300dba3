#include "runtime/monitors.hpp"

#include <catch2/catch.hpp>

#include "runtime/objects.hpp"
#include "runtime/small_runtime.hpp"

namespace vm::test {
namespace {

TEST_CASE("a lock admits one thread at a time, while collections move its object") {
  Klass* node = SmallRuntime::get().node;
  const HandleScope scope;
  const Handle lock = new_instance(node);
  const uint32_t value = offset_of(node, "value");
  const auto count = [&] {
    for (int i = 0; i < 300; i++) {
      const ObjectLock held(lock);
      const ObjectLock again(lock);
      const auto before = lock.get<int32_t>(value);
      if (i % 30 == 0) collect_garbage();
      lock.set(value, before + 1);
    }
  };
  on_threads(3, count, count);
  CHECK(lock.get<int32_t>(value) == 1200);
  CHECK((lock->mark() & (Mark::locked | Mark::has_monitor)) == 0);
}

TEST_CASE("a waiting thread gives up the lock, and is found again after its object has moved") {
  Klass* node = SmallRuntime::get().node;
  const HandleScope scope;
  const Handle lock = new_instance(node);
  const Ref before = lock.ref();
  bool has_notified = false;
  const auto notify = [&] {
    const ObjectLock held(lock);
    collect_garbage();
    has_notified = true;
    notify_one(lock);
  };
  lock_object(lock);
  on_threads(1, notify, [&] {
    wait_on_object(lock, 0);
    CHECK(has_notified);
    CHECK(holds_lock(Thread::current(), lock.ref()));
    unlock_object(lock);
  });
  CHECK(lock.ref() != before);
}

TEST_CASE("a frame at a multiple of 4 GB owns its own locks, and not those that native code took") {
  Klass* node = SmallRuntime::get().node;
  const HandleScope scope;
  const Handle object = new_instance(node);
  const Thread& thread = Thread::current();
  const auto* frame = std::bit_cast<const Slot*>(8 * gigabyte);
  const ObjectLock native(object);
  CHECK(latest_lock_of(thread, frame) == nullptr);
  lock_object(object, low_address(frame));
  CHECK(latest_lock_of(thread, frame) == thread.locks_top - 1);
  unlock_object(object);
}

}  // namespace
}  // namespace vm::test

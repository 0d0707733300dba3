// Memory thresholds and notifications of collections. A thread that starts with the first of them delivers both.
#include <atomic>
#include <utility>
#include <vector>

#include "base/settings/options.hpp"
#include "heap/heap.hpp"
#include "heap/roots.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/management/memory.hpp"
#include "jdk/system/clocks.hpp"
#include "jdk/threads/java_threads.hpp"
#include "object/known_library.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/recording.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

// Large objects enter the old space between collections, so its usage is also looked at this often.
constexpr int64_t milliseconds_between_checks = 100;

bool reaches(SpaceUsage usage, const UsageThreshold& threshold) {
  const int64_t limit = threshold.bytes;
  return limit != 0 && recorded(static_cast<int64_t>(usage.used) >= limit);
}

MemoryNotices& memory_notices() { return ClassLibrary::get().management.notices; }

// A usage threshold triggers its sensor once, when it is crossed. A collection threshold triggers it after every
// collection that leaves too much in use.
enum class Trigger : bool { once, each_time };

void check(UsageThreshold& threshold, SpaceUsage usage, Trigger trigger) {
  const bool is_exceeded = reaches(usage, threshold);
  const bool was_exceeded = std::exchange(threshold.is_exceeded, is_exceeded);
  if (is_exceeded && (!was_exceeded || trigger == Trigger::each_time)) {
    call_java(known::sensor_trigger, {Handle::of_cell(threshold.sensor), 1, new_memory_usage(usage)});
  } else if (was_exceeded && !is_exceeded) {
    call_java(known::sensor_clear, {Handle::of_cell(threshold.sensor)});
  }
}

void notify_listeners(const CollectionRecord& record) {
  const Handle bean = collector_bean(record.collector);
  const Handle builder = call_java(known::gc_info_builder, {bean}).handle();
  const Handle before = new_array_of(known::MemoryUsage, 2);
  const Handle after = new_array_of(known::MemoryUsage, 2);
  fill_usages(before, record.before);
  fill_usages(after, record.after);
  const Handle attributes = new_array_of(known::Object, 1);
  attributes.set_element(0, box(BasicType::int_, reported_collector_threads()));
  const Handle details =
      construct(known::gc_info_constructor, {builder, recorded(record.number), recorded_uptime_at(record.start),
                                             recorded_uptime_at(record.end), before, after, attributes});
  call_virtual(known::create_gc_notification,
               {bean, recorded(epoch_milliseconds()), new_string(collector_name(record.collector)),
                new_string(record.collector == young_generation ? "end of minor GC" : "end of major GC"),
                new_string(recorded(record.was_requested) ? "System.gc()" : "Allocation Failure"), details});
}

// What a listener throws is dropped, so that the others still hear.
void attempt(const auto& delivery) {
  in_vm(delivery);
  Thread::current().pending_exception = Ref::null;
}

// A replay tells of the collections that were recorded, and not of its own.
std::vector<CollectionRecord> take_collections() {
  std::vector<CollectionRecord> records = Heap::get().log.take_queued();
  records.resize(recorded(records.size()));
  for (CollectionRecord& record : records) {
    record.collector = recorded(record.collector == old_generation) ? old_generation : young_generation;
  }
  return records;
}

void deliver_notices(MemoryNotices& notices) {
  for (const CollectionRecord& record : take_collections()) {
    if (notices.has_listeners[record.collector]) attempt([&] { notify_listeners(record); });
    // A record may be older than the last check, so it may trigger the sensor but must not clear it.
    if (const SpaceUsage usage = record.before[old_generation]; reaches(usage, notices.of_old_usage)) {
      attempt([&] { check(notices.of_old_usage, usage, Trigger::once); });
    }
    for (size_t space = young_generation; space <= record.collector; space++) {
      attempt([&] { check(notices.after_collection[space], record.after[space], Trigger::each_time); });
    }
  }
  attempt([&] { check(notices.of_old_usage, heap_statistics().old, Trigger::once); });
}

void run_notification_thread(bool is_attached) {
  MemoryNotices& notices = memory_notices();
  if (!is_attached) {
    notices.has_thread = false;
    return;
  }
  const RunningScope running;
  for (;;) {
    deliver_notices(notices);
    const bool watches_usage = notices.of_old_usage.bytes != 0;
    notices.work.wait_as_recorded(
        watches_usage ? deadline_after(milliseconds_between_checks, std::chrono::milliseconds(1)) : Deadline());
  }
}

void wake_notification_thread() { memory_notices().work.signal(); }

void start_delivering() {
  MemoryNotices& notices = memory_notices();
  Heap::get().log.follow(wake_notification_thread);
  wake_notification_thread();
  if (notices.has_thread.exchange(true)) return;
  const ThreadWish wish{
      .name = "Notification Thread", .group = ClassLibrary::get().threads.system_group, .is_daemon = true};
  if (!start_vm_thread(wish, run_notification_thread)) {
    notices.has_thread = false;
    throw_out_of_memory("unable to create the thread for memory notifications");
  }
}

UsageThreshold& threshold_of(jobject pool, ThresholdKind kind) {
  MemoryNotices& notices = memory_notices();
  if (kind == ThresholdKind::usage_high || kind == ThresholdKind::usage_low) return notices.of_old_usage;
  return notices.after_collection[generation_of_pool(handle_of(pool))];
}

// The library sets each sensor once, before the threshold.
void set_pool_sensor(JNIEnv*, jobject pool, ThresholdKind kind, jobject sensor) {
  in_vm([&] { threshold_of(pool, kind).sensor = new_global_root(handle_of(sensor)); });
}

// Returns the earlier value. The library sets the high and the low mark alike, so one number serves for both.
jlong set_pool_threshold(JNIEnv*, jobject pool, ThresholdKind kind, jlong bytes) {
  return in_vm([&] {
    const int64_t earlier = threshold_of(pool, kind).bytes.exchange(bytes);
    if (bytes != 0) start_delivering();
    return earlier;
  });
}

void enable_collection_notices(JNIEnv*, jobject collector, jboolean on) {
  in_vm([&] {
    memory_notices().has_listeners[generation_of_collector(handle_of(collector))] = on != 0;
    if (on) start_delivering();
  });
}

}  // namespace

void add_notice_functions(ManagementTable& table) {
  table.set_pool_sensor = set_pool_sensor;
  table.set_pool_threshold = set_pool_threshold;
  table.enable_collection_notices = enable_collection_notices;
}

}  // namespace vm

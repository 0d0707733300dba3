// The beans of the heap: a pool for each space, and a collector for each kind of collection.
#include "jdk/management/memory.hpp"

#include <malloc.h>

#include <array>

#include "base/settings/options.hpp"
#include "heap/heap.hpp"
#include "heap/roots.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/system/clocks.hpp"
#include "loader/loading.hpp"
#include "object/known_library.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

constexpr int64_t undefined = -1;

// Creates the bean if there is none yet. If two threads race, both get the winner's.
Handle bean_at(std::atomic<Ref*>& root, const auto& create) {
  if (root == nullptr) {
    Ref* made = new_global_root(create().handle());
    if (Ref* none = nullptr; !root.compare_exchange_strong(none, made)) delete_global_root(made);
  }
  return Handle::of_cell(root);
}

// The young space is meant to fill up, so it supports no usage threshold. `undefined` tells the library that.
Handle pool_bean(Generation space) {
  return bean_at(ClassLibrary::get().management.pools[space], [&] {
    constexpr int64_t not_yet_set = 0;
    const bool is_young = space == young_generation;
    const Handle name = new_string(is_young ? "Young Gen" : "Old Gen");
    return call_java(known::create_pool_bean, {name, true, is_young ? undefined : not_yet_set, not_yet_set});
  });
}

Generation generation_of(Handle bean, const BeanRoots& roots) {
  return Handle::of_cell(roots[young_generation]) == bean ? young_generation : old_generation;
}

SpaceUsage usage_of(Generation space) {
  const HeapStatistics statistics = heap_statistics();
  return space == young_generation ? statistics.young : statistics.old;
}

// The library insists that used <= committed <= max.
Handle new_usage(size_t used, size_t committed, int64_t max, int64_t initial = undefined) {
  const auto backed = static_cast<int64_t>(std::max(used, committed));
  return construct(known::memory_usage_constructor,
                   {recorded(initial), recorded(static_cast<int64_t>(used)), recorded(backed),
                    recorded(max == undefined ? undefined : std::max(max, backed))});
}

// The pools that the collector manages, or all if it is null.
jobject pools(JNIEnv*, jobject collector) {
  return in_vm([&] {
    std::vector<Handle> beans{pool_bean(young_generation)};
    if (collector == nullptr || generation_of_collector(handle_of(collector)) == old_generation) {
      beans.push_back(pool_bean(old_generation));
    }
    return new_array_with(known::MemoryPoolBean, beans);
  });
}

jobject managers(JNIEnv*, jobject pool) {
  return in_vm([&] {
    std::vector<Handle> beans;
    if (pool == nullptr || generation_of_pool(handle_of(pool)) == young_generation) {
      beans.push_back(collector_bean(young_generation));
    }
    beans.push_back(collector_bean(old_generation));
    return new_array_with(known::MemoryManagerBean, beans);
  });
}

jobject pool_usage(JNIEnv*, jobject pool) {
  return in_vm([&] {
    const Generation space = generation_of_pool(handle_of(pool));
    const SpaceUsage usage = usage_of(space);
    Heap::get().log.peak_usage(space, usage);
    return new_memory_usage(usage);
  });
}

jobject peak_pool_usage(JNIEnv*, jobject pool) {
  return in_vm([&] {
    const Generation space = generation_of_pool(handle_of(pool));
    return new_memory_usage(Heap::get().log.peak_usage(space, usage_of(space)));
  });
}

// Outside the heap, what counts is the C library's arenas, where classes and their tables are.
jobject memory_usage(JNIEnv*, jboolean of_heap) {
  return in_vm([&] {
    if (of_heap) {
      const SpaceUsage heap = heap_statistics().whole;
      return new_usage(heap.used, heap.committed, static_cast<int64_t>(heap.max),
                       static_cast<int64_t>(ClassLibrary::get().launch.initial_heap));
    }
    const struct mallinfo2 native = mallinfo2();
    return new_usage(native.uordblks + native.hblkhd, native.arena + native.hblkhd, undefined);
  });
}

jobject pool_usage_after_collection(JNIEnv*, jobject pool) {
  return in_vm([&] {
    const Generation space = generation_of_pool(handle_of(pool));
    std::optional<CollectionRecord> last = Heap::get().log.last_of(old_generation);
    const std::optional<CollectionRecord> own = Heap::get().log.last_of(space);
    if (own && (!last || own->end > last->end)) last = own;
    return new_memory_usage(last ? last->after[space] : SpaceUsage{0, 0, usage_of(space).max});
  });
}

// The library refuses a collector that has no attribute of its own.
jint collector_attributes(JNIEnv*, jobject, CollectorAttribute* attributes, jint count) {
  if (count < 1) return 0;
  attributes[0] = {"GcThreadCount", 'I', "Number of GC threads"};
  return 1;
}

void last_collection(JNIEnv*, jobject collector, CollectionAnswer* answer) {
  answer->number = 0;
  in_vm([&] {
    const std::optional<CollectionRecord> last = Heap::get().log.last_of(generation_of_collector(handle_of(collector)));
    if (!recorded(last.has_value())) return;
    const CollectionRecord record = last.value_or(CollectionRecord{});
    fill_usages(handle_of(answer->usage_before), record.before);
    fill_usages(handle_of(answer->usage_after), record.after);
    answer->number = recorded(static_cast<jlong>(record.number));
    answer->start_milliseconds = recorded_uptime_at(record.start);
    answer->end_milliseconds = recorded_uptime_at(record.end);
    answer->attribute_count = 1;
    if (answer->attribute_capacity > 0) answer->attributes[0].i = reported_collector_threads();
  });
}

}  // namespace

// A run with a clock must not depend on their number, and its young collections do have one.
int32_t reported_collector_threads() {
  return options().schedule.has_clock ? 1 : static_cast<int32_t>(collector_thread_count());
}

const char* collector_name(Generation collector) {
  return collector == young_generation ? "Young Copying" : "Full Compacting";
}

// The bean that has getLastGcInfo and listeners is in jdk.management, which a runtime may lack.
Handle collector_bean(Generation collector) {
  return bean_at(ClassLibrary::get().management.collectors[collector], [&] {
    const bool is_extended = find_boot_class(Symbol::of(known::CollectorBean.name())) != nullptr;
    Method* create = is_extended ? known::create_extended_collector_bean : known::create_collector_bean;
    return call_java(create, {new_string(collector_name(collector)), Handle()});
  });
}

Generation generation_of_collector(Handle bean) {
  return generation_of(bean, ClassLibrary::get().management.collectors);
}

Generation generation_of_pool(Handle bean) { return generation_of(bean, ClassLibrary::get().management.pools); }

CollectorTotals totals_of_collector(Handle bean) {
  const HeapStatistics statistics = heap_statistics();
  return generation_of_collector(bean) == young_generation ? statistics.young_collections : statistics.full_collections;
}

int64_t recorded_uptime_at(int64_t time) {
  return recorded(ClassLibrary::get().launch.start_time.uptime_milliseconds_at(time));
}

Handle new_memory_usage(SpaceUsage usage) {
  return new_usage(usage.used, usage.committed, static_cast<int64_t>(usage.max));
}

void fill_usages(Handle array, const GenerationUsage& usages) {
  for (size_t space = 0; space < usages.size(); space++) array.set_element(space, new_memory_usage(usages[space]));
}

void add_memory_functions(ManagementTable& table) {
  table.pools = pools;
  table.managers = managers;
  table.pool_usage = pool_usage;
  table.peak_pool_usage = peak_pool_usage;
  table.memory_usage = memory_usage;
  table.pool_usage_after_collection = pool_usage_after_collection;
  table.collector_attributes = collector_attributes;
  table.last_collection = last_collection;
}

}  // namespace vm

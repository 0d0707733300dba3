// The beans of the heap: a pool for each space, and a collector for each kind of collection.
#include "jdk/management/memory.hpp"

#include <malloc.h>

#include <array>
#include <mutex>

#include "base/immortal.hpp"
#include "heap/roots.hpp"
#include "jdk/array_building.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "object/known_library.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

// Indexes both the pools and the collectors. A collection of the old space collects the young one too.
enum Generation : size_t { young, old };

constexpr int64_t undefined = -1;

using BeanRoots = std::array<std::atomic<Ref*>, 2>;
BeanRoots pool_roots;
BeanRoots collector_roots;

// Of two racing threads' beans, one is kept.
Handle bean_at(std::atomic<Ref*>& root, const auto& create) {
  if (root == nullptr) {
    Ref* made = new_global_root(create().handle());
    if (Ref* none = nullptr; !root.compare_exchange_strong(none, made)) delete_global_root(made);
  }
  return Handle::of_cell(root);
}

// An undefined threshold tells the library that the pool has none.
Handle pool_bean(Generation generation) {
  return bean_at(pool_roots[generation], [&] {
    const Handle name = new_string(generation == young ? "Young Gen" : "Old Gen");
    return call_java(known::create_pool_bean, {name, true, undefined, undefined});
  });
}

Handle collector_bean(Generation generation) {
  return bean_at(collector_roots[generation], [&] {
    const Handle name = new_string(generation == young ? "Young Copying" : "Full Compacting");
    return call_java(known::create_collector_bean, {name, Handle()});
  });
}

Generation generation_of(Handle bean, const BeanRoots& roots) {
  return Handle::of_cell(roots[young]) == bean ? young : old;
}

SpaceUsage usage_of(Generation generation) {
  const HeapStatistics statistics = heap_statistics();
  return generation == young ? statistics.young : statistics.old;
}

// The highest that any bean has seen, since the heap keeps no record.
class Peaks {
 public:
  SpaceUsage note(Generation generation, SpaceUsage usage) {
    const std::lock_guard lock(mutex_);
    if (usage.used >= peaks_[generation].used) peaks_[generation] = usage;
    return peaks_[generation];
  }

  void reset(Generation generation) {
    const std::lock_guard lock(mutex_);
    peaks_[generation] = {};
  }

 private:
  std::mutex mutex_;
  std::array<SpaceUsage, 2> peaks_{};
};

// The library insists that used <= committed <= max.
Handle new_usage(size_t used, size_t committed, int64_t max) {
  const auto backed = static_cast<int64_t>(std::max(used, committed));
  return construct(known::memory_usage_constructor, {undefined, static_cast<int64_t>(used), backed,
                                                     max == undefined ? undefined : std::max(max, backed)});
}

Handle new_usage(SpaceUsage usage) { return new_usage(usage.used, usage.committed, static_cast<int64_t>(usage.max)); }

// For null, all.
jobject pools(JNIEnv*, jobject collector) {
  return in_vm([&] {
    std::vector<Handle> beans{pool_bean(young)};
    if (collector == nullptr || generation_of(handle_of(collector), collector_roots) == old)
      beans.push_back(pool_bean(old));
    return new_array_with(known::MemoryPoolBean, beans);
  });
}

jobject managers(JNIEnv*, jobject pool) {
  return in_vm([&] {
    std::vector<Handle> beans;
    if (pool == nullptr || generation_of(handle_of(pool), pool_roots) == young) beans.push_back(collector_bean(young));
    beans.push_back(collector_bean(old));
    return new_array_with(known::MemoryManagerBean, beans);
  });
}

jobject pool_usage(JNIEnv*, jobject pool) {
  return in_vm([&] {
    const Generation generation = generation_of(handle_of(pool), pool_roots);
    const SpaceUsage usage = usage_of(generation);
    immortal<Peaks>().note(generation, usage);
    return new_usage(usage);
  });
}

jobject peak_pool_usage(JNIEnv*, jobject pool) {
  return in_vm([&] {
    const Generation generation = generation_of(handle_of(pool), pool_roots);
    return new_usage(immortal<Peaks>().note(generation, usage_of(generation)));
  });
}

// Outside the heap, what counts is the C library's arenas, where classes and their tables are.
jobject memory_usage(JNIEnv*, jboolean of_heap) {
  return in_vm([&] {
    if (of_heap) return new_usage(heap_statistics().whole);
    const struct mallinfo2 native = mallinfo2();
    return new_usage(native.uordblks + native.hblkhd, native.arena + native.hblkhd, undefined);
  });
}

// Null is how MemoryPoolMXBean says that a pool does not record it.
jobject pool_usage_after_collection(JNIEnv*, jobject) { return nullptr; }

// The library refuses a collector that has no attribute of its own.
jint collector_attributes(JNIEnv*, jobject, CollectorAttribute* attributes, jint count) {
  if (count < 1) return 0;
  attributes[0] = {"GcThreadCount", 'I', "Number of GC threads"};
  return 1;
}

// Number 0 makes getLastGcInfo null, which says that no information is available.
void last_collection(JNIEnv*, jobject, jlong* record) { *record = 0; }

}  // namespace

CollectorTotals totals_of_collector(Handle bean) {
  const HeapStatistics statistics = heap_statistics();
  return generation_of(bean, collector_roots) == young ? statistics.young_collections : statistics.full_collections;
}

void reset_peak_usage(Handle pool_bean) { immortal<Peaks>().reset(generation_of(pool_bean, pool_roots)); }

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

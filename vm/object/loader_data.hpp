#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "object/attachment.hpp"
#include "object/handle.hpp"

namespace vm {

// Classes that are unloaded together, and their roots: those of one class loader, or one weak hidden class.
// It lives while its ClassLoader, a Class of it, an instance or a frame does; then its roots are strong.
// A Klass or Method of another LoaderData is not kept alive by a pointer: add its Class object as a root.
class LoaderData {
 public:
  static LoaderData& boot();
  // The one of a ClassLoader object, made on first use; null is the boot loader.
  static LoaderData& of(Handle class_loader);
  // Starts pinned, since nothing refers to it before its class has a Class object.
  static LoaderData& create_for_hidden_class(LoaderData& loader);
  // Over a snapshot, so `visit` may make more; it must not reach a safepoint.
  static void for_each(const std::function<void(LoaderData&)>& visit);
  // For a young collection: those with `may_have_young_roots`, oldest first. `visit` may clear that.
  static void for_each_with_young_roots(const std::function<void(LoaderData&)>& visit);
  // For the collector: frees each that is neither marked nor pinned.
  static void unload_unmarked();
  static uint64_t class_count();
  static uint64_t unloaded_class_count();
  static uint64_t class_bytes();  // Roughly the native memory of the classes that are loaded.

  ~LoaderData();

  // The defining loader's own data: this, but for a hidden class.
  LoaderData& loader() { return *loader_; }
  bool is_boot() const { return loader_object_ == nullptr; }
  Handle loader_object() const { return Handle::of_cell(loader_object_); }

  // The JDK's three loaders are pinned for good.
  void set_pinned(bool pinned) { pinned_ = pinned; }
  bool is_pinned() const { return pinned_; }

  // A cell in low memory that holds `object`, which may be null, for this LoaderData's life. It is never written again.
  const Ref* add_root(Handle object);
  // For one that no code names any more. The world is stopped.
  void remove_root(const Ref* cell);
  // Takes ownership.
  void adopt(Klass* klass);
  std::vector<Klass*> classes();
  // Counts memory that unloading would free in class_bytes().
  void add_weight(size_t bytes);

  // For the collector, while the world is stopped.
  template <typename Visit>
  void for_each_root(Visit visit) {
    for (Ref* block : root_blocks_) {
      for (size_t i = 0; i < cells_per_block; i++) visit(block[i]);
    }
  }
  bool may_have_young_roots = false;
  bool is_marked = false;

  AttachmentSlot names;  // The loader layer's. Its destructor runs at unloading, while the world is stopped.

 private:
  friend struct LoaderRegistry;

  static constexpr size_t cells_per_block = 30;

  explicit LoaderData(uint64_t number) : number_(number) {}

  const uint64_t number_;  // In the order of creation.
  std::atomic<uint64_t> weight_ = 0;
  LoaderData* loader_ = this;
  const Ref* loader_object_ = nullptr;
  std::atomic<bool> pinned_ = false;
  std::mutex mutex_;
  std::vector<Klass*> classes_;
  std::vector<Ref*> root_blocks_;
  Ref* next_root_ = nullptr;
  std::vector<Ref*> free_roots_;
};

// Every LoaderData. Other layers use that class's static functions.
struct LoaderRegistry {
  LoaderRegistry();
  LoaderData& create();

  std::recursive_mutex mutex;
  std::vector<LoaderData*> all;
  uint64_t created = 0;
  std::mutex young_mutex;  // No other lock is taken while it is held.
  std::vector<LoaderData*> with_young_roots;
  LoaderData* const boot;
  std::atomic<uint64_t> adopted_classes = 0;
  std::atomic<uint64_t> unloaded_classes = 0;
  std::atomic<uint64_t> class_bytes = 0;
};

}  // namespace vm

#include "object/loader_data.hpp"

#include <algorithm>

#include "object/klass.hpp"
#include "object/known.hpp"
#include "object/metadata.hpp"

namespace vm {
namespace {

size_t weight_of(const Klass* klass) { return 4 * kilobyte + (klass->has_file() ? klass->file().bytes.size() : 0); }

}  // namespace

LoaderRegistry::LoaderRegistry() : boot(&create()) { boot->pinned_ = true; }

LoaderData& LoaderRegistry::create() {
  const std::lock_guard lock(mutex);
  return *all.emplace_back(new LoaderData(created++));
}

LoaderData& LoaderData::boot() { return *Metadata::get().loaders.boot; }

LoaderData& LoaderData::of(Handle class_loader) {
  if (!class_loader) return boot();
  const std::atomic_ref field(class_loader->field<LoaderData*>(known::loader_data));
  if (LoaderData* data = field.load()) return *data;
  const std::lock_guard lock(Metadata::get().loaders.mutex);
  if (field.load() == nullptr) {
    LoaderData& made = Metadata::get().loaders.create();
    made.loader_object_ = made.add_root(class_loader);
    field.store(&made);
  }
  return *field.load();
}

LoaderData& LoaderData::create_for_hidden_class(LoaderData& loader) {
  LoaderData& made = Metadata::get().loaders.create();
  made.pinned_ = true;
  made.loader_ = &loader.loader();
  if (!loader.is_boot()) made.loader_object_ = made.add_root(loader.loader_object());
  return made;
}

void LoaderData::for_each(const std::function<void(LoaderData&)>& visit) {
  auto& registry = Metadata::get().loaders;
  std::unique_lock lock(registry.mutex);
  const std::vector<LoaderData*> snapshot = registry.all;
  lock.unlock();
  for (LoaderData* data : snapshot) visit(*data);
}

void LoaderData::for_each_with_young_roots(const std::function<void(LoaderData&)>& visit) {
  std::vector<LoaderData*>& listed = Metadata::get().loaders.with_young_roots;
  std::ranges::sort(listed, {}, &LoaderData::number_);
  for (LoaderData* data : listed) visit(*data);
  std::erase_if(listed, [](const LoaderData* data) { return !data->may_have_young_roots; });
}

void LoaderData::unload_unmarked() {
  auto& registry = Metadata::get().loaders;
  const std::lock_guard lock(registry.mutex);
  const auto is_alive = [](const LoaderData* data) { return data->is_marked || data->is_pinned(); };
  std::erase_if(registry.with_young_roots, std::not_fn(is_alive));
  const auto first_dead = std::stable_partition(registry.all.begin(), registry.all.end(), is_alive);
  // Newest first, so that a hidden class goes before its loader.
  for (auto dead = registry.all.end(); dead != first_dead;) {
    --dead;
    registry.unloaded_classes += (*dead)->classes_.size();
    registry.class_bytes -= (*dead)->weight_;
    delete *dead;
  }
  registry.all.erase(first_dead, registry.all.end());
}

uint64_t LoaderData::class_count() { return Metadata::get().loaders.adopted_classes - unloaded_class_count(); }

uint64_t LoaderData::unloaded_class_count() { return Metadata::get().loaders.unloaded_classes; }

uint64_t LoaderData::class_bytes() { return Metadata::get().loaders.class_bytes; }

LoaderData::~LoaderData() {
  std::for_each(classes_.rbegin(), classes_.rend(), Klass::destroy);
  for (Ref* block : root_blocks_) free_low(block, cells_per_block * sizeof(Ref));
}

const Ref* LoaderData::add_root(Handle object) {
  const std::lock_guard lock(mutex_);
  if (!may_have_young_roots) {
    auto& registry = Metadata::get().loaders;
    const std::lock_guard young_lock(registry.young_mutex);
    registry.with_young_roots.push_back(this);
    may_have_young_roots = true;
  }
  if (!free_roots_.empty()) {
    Ref* cell = free_roots_.back();
    free_roots_.pop_back();
    *cell = object.ref();
    return cell;
  }
  if (root_blocks_.empty() || next_root_ == root_blocks_.back() + cells_per_block) {
    next_root_ = root_blocks_.emplace_back(static_cast<Ref*>(allocate_low(cells_per_block * sizeof(Ref))));
  }
  *next_root_ = object.ref();
  return next_root_++;
}

void LoaderData::remove_root(const Ref* cell) { *free_roots_.emplace_back(const_cast<Ref*>(cell)) = Ref::null; }

void LoaderData::adopt(Klass* klass) {
  const std::lock_guard lock(mutex_);
  classes_.push_back(klass);
  Metadata::get().loaders.adopted_classes++;
  add_weight(weight_of(klass));
}

void LoaderData::add_weight(size_t bytes) {
  weight_ += bytes;
  Metadata::get().loaders.class_bytes += bytes;
}

std::vector<Klass*> LoaderData::classes() {
  const std::lock_guard lock(mutex_);
  return classes_;
}

}  // namespace vm

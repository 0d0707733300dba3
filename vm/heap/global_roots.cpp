#include "heap/global_roots.hpp"

#include <array>
#include <mutex>
#include <new>
#include <vector>

#include "base/immortal.hpp"
#include "base/memory/growing_mapping.hpp"

namespace vm {
namespace {

// One stretch of cells, so that a cell's address tells its kind.
struct RootTable {
  Ref* begin() const { return reinterpret_cast<Ref*>(memory.begin()); }
  bool holds(const Ref* cell) const { return cell >= begin() && cell < begin() + memory.capacity() / sizeof(Ref); }
  bool is_full() const { return top == reinterpret_cast<Ref*>(memory.end()); }

  std::mutex mutex;
  GrowingMapping memory{256 * megabyte};
  Ref* top = begin();
  std::vector<Ref*> free_cells;
};

RootTable& table_for(Strength strength) { return immortal<std::array<RootTable, 2>>()[static_cast<size_t>(strength)]; }

}  // namespace

Ref* new_global_root(Handle object, Strength strength) {
  RootTable& table = table_for(strength);
  const std::lock_guard lock(table.mutex);
  if (table.free_cells.empty()) {
    if (table.is_full() && !table.memory.grow()) throw std::bad_alloc();
    table.free_cells.push_back(table.top++);
  }
  Ref* cell = table.free_cells.back();
  table.free_cells.pop_back();
  *cell = object.ref();
  return cell;
}

void delete_global_root(Ref* cell) {
  RootTable& table = table_for(is_global_root(cell, Strength::weak) ? Strength::weak : Strength::strong);
  const std::lock_guard lock(table.mutex);
  *cell = Ref::null;
  table.free_cells.push_back(cell);
}

bool is_global_root(const Ref* cell, Strength strength) { return table_for(strength).holds(cell); }

void for_each_global_root(Strength strength, const std::function<void(Ref&)>& visit) {
  const RootTable& table = table_for(strength);
  for (Ref* cell = table.begin(); cell != table.top; cell++) {
    if (*cell != Ref::null) visit(*cell);
  }
}

}  // namespace vm

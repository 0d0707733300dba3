#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <vector>

#include "base/memory/growing_mapping.hpp"
#include "object/handle.hpp"

namespace vm {

class RootVisitor {
 public:
  virtual ~RootVisitor() = default;
  virtual void visit(Ref& cell) = 0;  // The cell may be null.
  virtual void keep_class(Klass* klass) = 0;
  // False in a young collection, which moves no old object and unloads no class. A source may then leave out
  // keep_class(), and any cell that is not young. One collection may visit a source more than once.
  virtual bool wants_old() const { return true; }
};

// False for null. It may be asked of a cell as soon as visit() has returned, and at any later time. An object that is
// not young stays so, though a full collection may move it.
bool is_young(Ref object);

// Brings a cell that is not null up to date, or clears it if its object has died.
using WeakUpdate = std::function<void(Ref&)>;

// Something outside the heap that refers to objects. It is called only while the world is stopped, and only by the
// thread that has stopped it.
class RootSource {
 public:
  virtual void visit_strong_roots(RootVisitor& /*visitor*/) {}
  // With `young_only`, it may leave out the cells that it knows to be of old objects.
  virtual void update_weak_roots(bool /*young_only*/, const WeakUpdate& /*update*/) {}
  // Objects have moved, classes may have been unloaded, and references may be pending.
  virtual void after_collection() {}

 protected:
  ~RootSource() = default;
};

// Cells outside any thread or loader: JNI's global references, and the VM's own. A weak one is cleared
// when its object dies. Only a thread that is running in the VM may use these functions.
enum class Strength : uint8_t { strong, weak };
Ref* new_global_root(Handle object, Strength strength = Strength::strong);
void delete_global_root(Ref* cell);
bool is_global_root(const Ref* cell, Strength strength);

// The global roots of one strength. They lie in one stretch, so that a cell's address tells its kind.
class GlobalRoots {
 public:
  Ref* add(Ref object);
  void remove(Ref* cell);
  bool holds(const Ref* cell) const { return cell >= begin() && cell < begin() + memory_.capacity() / sizeof(Ref); }
  // Skips null cells.
  void for_each(const std::function<void(Ref&)>& visit) const;

 private:
  Ref* begin() const { return reinterpret_cast<Ref*>(memory_.begin()); }

  std::mutex mutex_;
  GrowingMapping memory_{256 * megabyte};
  Ref* top_ = begin();
  std::vector<Ref*> free_cells_;
};

// Every root but the loaders', which count only while their loader lives.
class RootSet {
 public:
  // During the boot. Sources are visited in this order, and then the global roots.
  void add(RootSource& source) { sources_.push_back(&source); }
  GlobalRoots& globals(Strength strength) { return globals_[static_cast<size_t>(strength)]; }

  // While the world is stopped.
  void visit_strong(RootVisitor& visitor);
  void update_weak(bool young_only, const WeakUpdate& update);
  void after_collection();

 private:
  std::vector<RootSource*> sources_;
  std::array<GlobalRoots, 2> globals_;
};

}  // namespace vm

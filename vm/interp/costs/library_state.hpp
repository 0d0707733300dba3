#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "base/memory/memory.hpp"
#include "interp/costs/weak_table.hpp"
#include "object/klass.hpp"

namespace vm {

// The application's, or the class of one of its lambdas.
bool is_callers_class(const Klass& klass);

// A place where the library may keep what it has made: a field, an element, or all the buckets of a hash table.
struct Cell {
  bool is_table() const { return offset == 0; }
  bool operator==(const Cell&) const = default;

  uint32_t owner;  // The object's number, which no collection changes.
  uint32_t offset;
};

// What a write does to the arrays of a map.
enum class Buckets : uint8_t { unchanged, added, replaced };

struct CellAccess {
  Cell cell;
  bool is_empty;                         // It holds null, and not a flag or a value that may be out of date.
  bool finds_cleared_reference = false;  // It is a read of the head of a ReferenceQueue that is not empty.
  // Of a write: the numbers of the objects that it gives the library.
  uint32_t first_new = 0;
  uint32_t new_count = 0;
  Buckets buckets = Buckets::unchanged;
  bool extends_array = false;  // It replaces one with a longer one.
};

// The objects that the class library owns, in a run with --measure-costs. Those are the instances of the classes that
// are KlassHeader::is_library_state, and whatever the library's code has made reachable from one that it owns. Objects
// of the caller's classes, tasks, and what is kept for the caller's keys are never owned.
//
// Its functions are for a running thread, and reach no safepoint.
class LibraryState final : public RootSource {
 public:
  // A byte for each Ref, for generated code. It is 1 if the object has been found to be owned.
  const uint8_t* marks() const { return marks_.begin(); }

  // Before the library's code reads there. Empty unless that may be a miss.
  std::optional<CellAccess> read(Object* object, uint64_t offset);
  // Before it stores a Ref or a boolean. Empty unless that may fill a cell.
  std::optional<CellAccess> write(Object* object, uint64_t offset, uint32_t value);

  // What the library has bound to a call site is its own.
  void own_appendix(Ref appendix);

  void update_weak_roots(bool young_only, const WeakUpdate& update) override;

 private:
  struct Owned {
    uint32_t number = 0;
    uint32_t table = 0;  // Of a map's array or node: the map's number.
    uint32_t replacements = 0;
  };

  bool is_marked(Ref object) const { return marks()[static_cast<uint32_t>(object)] != 0; }
  bool is_owned(Object* object) const { return is_marked(object->ref()) || object->klass()->is_library_state; }
  std::optional<Cell> find_cell(Object* object, uint64_t offset, const Field* field);
  bool may_own(Object* object) const;
  void own(Object* object, uint32_t table);
  void reach(Object* holder, Ref value);
  void own_what_is_reached();

  std::mutex mutex_;
  Mapping marks_{heap_reach >> ref_shift, Usage::sparse};
  WeakTable<Owned> owned_;
  uint32_t latest_number_ = 0;
  std::vector<Object*> unscanned_;
};

}  // namespace vm

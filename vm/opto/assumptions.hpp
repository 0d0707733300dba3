#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "object/klass.hpp"
#include "opto/compiled_method.hpp"
#include "opto/graph.hpp"

namespace vm::opto {

// What a compilation takes from the running VM, and so what its code depends on. Only a running thread may use it,
// within one HandleScope.
class Assumptions {
 public:
  explicit Assumptions(const Method& root) : own_data_(root.holder()->loader_data()) {}

  // For a class that the code names, and that may be unloaded before the code's own.
  Klass* use(Klass* klass);
  // True if no class has overridden the method. The code then lasts only until one does.
  bool assume_final(Method& method);

  // `owner` is the class whose LoaderData has the cell.
  Type constant_in(const Ref* cell, const Klass* owner);
  Type mirror_of(Klass* klass) { return constant_in(from_low<Ref>(klass->mirror_cell), klass); }
  // Each of these gives the value, if it will never change. For a static the object is the holder's mirror.
  std::optional<Type> lasting_field(const KnownObject& object, const Field& field);
  std::optional<Type> lasting_element(const KnownObject& array, BasicType type, int64_t index);
  // What the verifier guarantees of a value with that field descriptor in `context`.
  Type declared_type(const Klass* context, std::string_view descriptor);
  static Type declared_type(Klass* klass);

  // Gives a root to each object that the graph still names, and to each class that may be unloaded.
  void make_cells(const Graph& graph, WeakCells& cells);

  std::vector<Method*> final_methods;

 private:
  bool outlives_code(const Klass* klass) const;
  KnownObject& know(Ref object);
  Type value_at(const KnownObject& object, size_t offset, BasicType type);
  bool is_written_late(const Field& field);

  const LoaderData& own_data_;
  std::vector<Klass*> unloadable_classes_;
  std::deque<KnownObject> objects_;
  std::map<std::pair<const LoaderData*, const char*>, Type> declared_types_;
  std::unordered_map<const Klass*, std::vector<Symbol>> late_writes_;
};

}  // namespace vm::opto

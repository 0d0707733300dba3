#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "object/klass.hpp"
#include "opto/code/compiled_method.hpp"
#include "opto/graph/graph.hpp"

namespace vm::opto {

// The compiler's view of the running VM: constant objects, classes and the class hierarchy. It records what the code
// therefore depends on. Only a running thread may use it, and within one HandleScope.
class Assumptions {
 public:
  explicit Assumptions(const Method& root) : own_data_(root.holder()->loader_data()) {}

  // A safepoint. It throws if the compilation must be dropped.
  static void poll();

  // Records that the code names the class, so that it is retired if the class is unloaded.
  Klass* use(Klass* klass);
  // Keeps a version whose bytecode is being read.
  void use(const ClassVersion& version);
  // Class hierarchy analysis: true if no class has overridden the method. The code is then valid only until one does.
  bool assume_final(Method& method);

  // The constant object in a root. `owner` is the class whose LoaderData holds that root.
  Type constant_in(const Ref* cell, const Klass* owner);
  Type constant(Ref object) { return Type::of(know(object)); }
  Type mirror_of(Klass* klass) { return constant_in(from_low<Ref>(klass->mirror_cell), klass); }
  // Constant folding of loads: the value, if it will never change. A static field's object is its class's mirror.
  std::optional<Type> lasting_field(const KnownObject& object, const Field& field);
  std::optional<Type> lasting_element(const KnownObject& array, BasicType type, int64_t index);
  // The value as it is now.
  Type value_at(const KnownObject& object, size_t offset, BasicType type);
  // What the verifier guarantees of a value with that field descriptor in `context`.
  Type declared_type(const Klass* context, std::string_view descriptor);
  static Type declared_type(Klass* klass);

  // Gives a weak root to each object that the graph still names, and to each class that may be unloaded.
  void make_cells(const Graph& graph, WeakCells& cells);

  std::vector<Method*> final_methods;

 private:
  bool outlives_code(const Klass* klass) const;
  KnownObject& know(Ref object);
  bool is_written_late(const Field& field);

  const LoaderData& own_data_;
  std::vector<Klass*> unloadable_classes_;
  std::vector<ClassVersion::Pin> versions_;
  std::deque<KnownObject> objects_;
  std::map<std::pair<const LoaderData*, const char*>, Type> declared_types_;
  std::unordered_map<const Klass*, std::vector<Symbol>> late_writes_;
};

}  // namespace vm::opto

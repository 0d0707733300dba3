#pragma once

#include <jvmti.h>

#include <span>
#include <unordered_map>
#include <vector>

#include "object/klass.hpp"

namespace vm::jvmti {

struct IndexedField {
  jint index;
  const Field* field;
};

// The fields that an object shows to the heap functions, with the indices that the specification gives them.
// It is for one walk, since it remembers classes.
class FieldIndices {
 public:
  struct Fields {
    jvmtiHeapReferenceKind kind;
    std::span<const IndexedField> list;
  };

  // A Class object shows the statics that its class declares, once that is prepared, and none of its own fields.
  Fields of(Object* object);

 private:
  struct OfClass {
    std::vector<IndexedField> instance;
    std::vector<IndexedField> statics;
  };

  const OfClass& of_class(Klass* klass);

  std::unordered_map<const Klass*, OfClass> classes_;
};

}  // namespace vm::jvmti

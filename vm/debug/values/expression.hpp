#pragma once

#include <memory>
#include <optional>
#include <string>

#include "debug/values/stopped_run.hpp"
#include "object/field.hpp"
#include "trace/frame_values.hpp"

namespace vm::debugger {

// What the names in an expression mean.
struct Scene {
  const StoppedRun& run;
  Frame frame;  // Without a method if the thread has no frame.
  // `old` and `new`, in the condition of a watch.
  std::optional<TypedValue> old_value = {};
  std::optional<TypedValue> new_value = {};
};

// Where a value is kept.
struct Storage {
  enum class Kind { nowhere, slot, field, element };

  Kind kind = Kind::nowhere;
  Ref holder = Ref::null;  // The object or the array. For a static, the Class object of the field's class.
  const Field* field = nullptr;
  int32_t index = 0;  // Of the element, or of the slot in the scene's frame.
};

struct Evaluated {
  TypedValue value;
  Storage storage = {};
  // A string literal is no object in the heap. Its `value` is null, and this is its text.
  std::shared_ptr<const std::u16string> literal = {};
};

// What `print` takes. docs/debugging.md has the grammar. Each function throws BadCommand.
class Expression {
 public:
  // It needs no VM.
  explicit Expression(const std::string& text);

  Evaluated evaluate(const Scene& scene) const;
  bool is_true(const Scene& scene) const;

  struct Node;
  const Node& root() const { return *root_; }

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace vm::debugger

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "debug/values/expression.hpp"

namespace vm::debugger {

// The variables that the code of one frame can name without a qualifier. Names are modified UTF-8.
class FrameScope {
 public:
  // The frame may have no method.
  explicit FrameScope(const Frame& frame) : frame_(frame) {}

  Klass* holder() const { return frame_.method != nullptr ? frame_.method->holder() : nullptr; }
  // Empty in a native method.
  const FrameValues& values();
  // Throws BadCommand if the frame keeps no values.
  void require_values() const;

  std::optional<Evaluated> local_named(std::string_view name);
  std::optional<Evaluated> local_in_slot(uint64_t slot);
  std::optional<Evaluated> receiver();
  // Of the receiver, of its class, or of the instances and classes around those. Also a local that an inner class has
  // captured.
  std::optional<Evaluated> field_named(std::string_view name);
  // All that local_named() and field_named() find.
  std::vector<std::string> names();

  static Evaluated kept_in_slot(const TypedValue& value) {
    return {value, {.kind = Storage::Kind::slot, .index = value.slot}};
  }

 private:
  // A class whose members are in scope, and its instance if there is one.
  struct Level {
    Klass* klass;
    Ref instance;
  };

  Level innermost_level();
  static Level level_around(Level inner);

  const Frame& frame_;
  std::optional<FrameValues> values_;
};

}  // namespace vm::debugger

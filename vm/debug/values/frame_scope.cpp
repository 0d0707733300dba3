#include "debug/values/frame_scope.hpp"

#include "debug/bad_command.hpp"
#include "debug/values/loaded_classes.hpp"
#include "debug/values/members.hpp"

namespace vm::debugger {
namespace {

// What javac calls the fields that it adds to an inner class.
constexpr std::string_view captured_local_prefix = "val$";
constexpr std::string_view outer_instance_prefix = "this$";

}  // namespace

const FrameValues& FrameScope::values() {
  if (!values_) values_ = has_values(frame_) ? values_of(frame_) : FrameValues();
  return *values_;
}

void FrameScope::require_values() const {
  if (frame_.method == nullptr) throw BadCommand("the thread has no frame, so it has no locals.");
  if (!has_values(frame_)) throw BadCommand("a native method has no values to show.");
}

std::optional<Evaluated> FrameScope::local_named(std::string_view name) {
  for (const TypedValue& local : values().locals) {
    if (local.name && local.name == name) return kept_in_slot(local);
  }
  return {};
}

std::optional<Evaluated> FrameScope::local_in_slot(uint64_t slot) {
  for (const TypedValue& local : values().locals) {
    if (static_cast<uint64_t>(local.local) == slot) return kept_in_slot(local);
  }
  return {};
}

std::optional<Evaluated> FrameScope::receiver() {
  const std::optional<Evaluated> first = local_in_slot(0);
  if (!first || frame_.method->flags().is_static() || first->value.type != BasicType::reference) return {};
  return first;
}

FrameScope::Level FrameScope::innermost_level() {
  // A method may store anything in slot 0.
  const std::optional<Evaluated> self = receiver();
  const bool has_instance = self && is_object(self->value) && class_of(self->value.ref()).is_subtype_of(holder());
  return {holder(), has_instance ? self->value.ref() : Ref::null};
}

FrameScope::Level FrameScope::level_around(Level inner) {
  Klass* outer = loaded_outer_class(*inner.klass);
  if (outer == nullptr || inner.instance == Ref::null) return {outer, Ref::null};
  for (const Field& field : inner.klass->fields()) {
    if (field.flags.is_static() || !field.name.view().starts_with(outer_instance_prefix)) continue;
    const TypedValue around = TypedValue::read(inner.instance, field.offset, field.type);
    if (is_object(around) && class_of(around.ref()).is_subtype_of(outer)) return {outer, around.ref()};
  }
  return {outer, Ref::null};
}

std::optional<Evaluated> FrameScope::field_named(std::string_view name) {
  const Level innermost = innermost_level();
  for (Level level = innermost; level.klass != nullptr; level = level_around(level)) {
    if (level.instance != Ref::null) {
      if (auto found = instance_field(level.instance, *level.klass, name)) return found;
      if (auto found = instance_field(level.instance, *level.klass, std::string(captured_local_prefix).append(name)))
        return found;
    }
    if (auto found = static_field(*level.klass, name)) return found;
  }
  // The method cannot name a field of a subclass, but `print this` shows it.
  if (innermost.instance == Ref::null) return {};
  return instance_field(innermost.instance, class_of(innermost.instance), name);
}

std::vector<std::string> FrameScope::names() {
  std::vector<std::string> found;
  for (const TypedValue& local : values().locals) {
    if (local.name) found.emplace_back(local.name.view());
  }
  for (Level level = innermost_level(); level.klass != nullptr; level = level_around(level)) {
    for (const Field* field : reachable_fields(*level.klass)) {
      if (level.instance == Ref::null && !field->flags.is_static()) continue;
      const std::string_view name = field->name.view();
      found.emplace_back(name.substr(name.starts_with(captured_local_prefix) ? captured_local_prefix.size() : 0));
    }
  }
  return found;
}

}  // namespace vm::debugger

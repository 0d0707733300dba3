#include "debug/values/value_views.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/collection_view.hpp"
#include "debug/values/content_text.hpp"
#include "debug/values/expression_tree.hpp"
#include "debug/values/frame_scope.hpp"
#include "debug/values/literals.hpp"
#include "debug/values/simple_contents.hpp"
#include "trace/names.hpp"
#include "trace/tracing.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

// Collections.nCopies() can have two billion elements that take no memory.
constexpr uint64_t most_parts_at_once = 100'000;

ValueView view_of_value(const TypedValue& value, std::string expression, bool is_raw = false) {
  ValueView view;
  view.type = type_name(value);
  view.content = is_raw ? value_text(value) : content_text(value);
  view.brief = value_text(value);
  view.expression = std::move(expression);
  if (value.type != BasicType::reference) view.class_name = view.type;
  if (!is_object(value)) return view;
  view.class_name = escaped(source_name(class_of(value.ref())));
  if (!is_raw && (string_characters(value) || !is_object(unboxed(value)))) return view;
  if (const auto collection = CollectionView::of(value)) view.elements = collection->size();
  if (view.elements != 0 || !shown_fields(value.ref()).empty())
    view.object = Tracing::get().object_ids().id_of(value.ref());
  return view;
}

// What goes in the brackets to find that key again.
std::string key_in_expression(const CollectionView& map, const TypedValue& key) {
  const auto by_id = [&] { return format("#{}", Tracing::get().object_ids().id_of(key.ref())); };
  if (map.is_identity_map() && is_object(key)) return by_id();
  if (const auto text = string_characters(key)) return string_literal_of(text->first(text->length));
  const TypedValue value = unboxed(key);
  if (value.type == BasicType::byte || value.type == BasicType::short_)
    return format("({}) {}", type_name(value), value_text(value));
  // NaN and the infinities have no literals.
  const bool has_literal = is_floating(value.type)
                               ? std::isfinite(from_slot<double>(converted_number(value, BasicType::double_).bits))
                               : !is_object(value);
  return has_literal ? value_text(value) : by_id();
}

std::vector<ValueView> view_elements(Ref object, const AskParts& question) {
  std::vector<ValueView> views;
  const auto collection = CollectionView::of(TypedValue::of(object));
  if (!collection) return views;
  for (const CollectionItem& item : collection->items(question.first, std::min(question.count, most_parts_at_once))) {
    const std::string index = std::to_string(question.first + views.size());
    const std::string name = collection->is_map() ? inner_content_text(item.key.value) : format("[{}]", index);
    const std::string key = collection->is_map() ? key_in_expression(*collection, item.key.value) : index;
    views.emplace_back(view_of_value(item.value.value, format("#{}[{}]", question.object, key))).name = name;
  }
  return views;
}

std::vector<ValueView> view_fields(Ref object, const AskParts& question) {
  std::vector<ValueView> views;
  std::unordered_set<Symbol> names;
  uint64_t index = 0;
  for (const Evaluated& field : shown_fields(object)) {
    // No expression names a field that another hides.
    const bool is_hidden = !names.insert(field.value.name).second;
    if (index++ < question.first || views.size() >= question.count) continue;
    const std::string expression =
        is_hidden ? "" : format("#{}.{}", question.object, name_in_expression(field.value.name.view()));
    views.emplace_back(view_of_value(field.value, expression)).name = local_name(field.value);
  }
  return views;
}

}  // namespace

Scene scene_of(const StoppedRun& run, FrameId frame) {
  const bool has_no_frame = frame.depth == 0 && FrameIterator(run.thread(frame.thread).stack()).done();
  return {run, has_no_frame ? Frame{} : run.frame(frame)};
}

FrameValueViews view_frame_values(const StoppedRun& run, const AskFrameValues& question) {
  const Scene scene = scene_of(run, question.frame);
  FrameScope scope(scene.frame);
  scope.require_values();
  FrameValueViews views;
  for (const TypedValue& local : scope.values().locals) {
    const bool is_found_by_name = local.name && scope.local_named(local.name.view())->value.local == local.local;
    ValueView& view = views.locals.emplace_back(
        view_of_value(local, is_found_by_name ? name_in_expression(local.name.view()) : std::to_string(local.local)));
    if (local.name) view.name = local_name(local);
    view.index = local.local;
  }
  const bool is_stack_hidden = scope.local_named("stack").has_value();
  for (const TypedValue& operand : scope.values().stack) {
    const auto index = static_cast<int32_t>(views.stack.size());
    views.stack.emplace_back(view_of_value(operand, is_stack_hidden ? "" : format("stack[{}]", index))).index = index;
  }
  return views;
}

Printed view_value(const StoppedRun& run, const AskValue& question) {
  const Expression expression(question.expression);
  const Evaluated result = expression.evaluate(scene_of(run, question.frame));
  Printed printed;
  // The lines come first, so that new ids go up in the order in which they are read.
  printed.lines = question.is_raw ? raw_lines(result.value) : printed_lines(result.value);
  printed.value = view_of_value(result.value, printable(question.expression), question.is_raw);
  if (result.literal != nullptr) {
    printed.value.class_name = "java.lang.String";
    printed.value.brief = printed.value.content = string_literal_of(*result.literal);
    printed.lines = printed.value.content + '\n';
  }
  return printed;
}

std::vector<ValueView> view_parts(const StoppedRun& run, const AskParts& question) {
  run.require_running();
  const Ref object = run.object_with_id(question.object);
  if (object == Ref::null)
    throw BadCommand(format("#{} is not the id of an object that has been shown and is still alive.", question.object));
  return question.wants_elements ? view_elements(object, question) : view_fields(object, question);
}

}  // namespace vm::debugger

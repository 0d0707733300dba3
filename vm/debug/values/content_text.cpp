#include "debug/values/content_text.hpp"

#include <algorithm>
#include <vector>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "debug/values/collection_view.hpp"
#include "debug/values/literals.hpp"
#include "debug/values/simple_contents.hpp"
#include "trace/names.hpp"
#include "trace/object_view.hpp"
#include "trace/tracing.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

struct ContentLimits {
  size_t characters;  // Of the outermost string.
  size_t elements;    // Of the outermost collection.
  size_t all_values;  // Nested ones too, since the limits of each level would multiply.
};

constexpr ContentLimits one_line_limits = {ObjectView::most_characters, 20, 100};
constexpr ContentLimits print_limits = {2000, 100, 1000};

class ContentWriter {
 public:
  explicit ContentWriter(const ContentLimits& limits) : limits_(limits) {}

  // Only a labelled collection, builder or enum constant shows its class and id.
  std::string text(const TypedValue& given, bool is_labelled) {
    written_++;
    const TypedValue value = unboxed(given);
    if (!is_object(value)) return value_text(value);
    if (const auto characters = string_characters(value)) return quoted(*characters);
    if (open_.size() >= most_levels || std::ranges::count(open_, value.ref()) != 0) return label(value.ref());
    if (class_of(value.ref()).is_array()) return array(value.ref());

    const auto prefix = [&] { return is_labelled ? label(value.ref()) + ' ' : ""; };
    if (const auto characters = builder_characters(value)) return prefix() + quoted(*characters);
    if (const auto name = enum_constant_name(value))
      return prefix() + escaped(encode_modified_utf8(name->first(limits_.characters)));
    if (const auto held = held_value(value)) return holder(value.ref(), *held);
    const auto collection = CollectionView::of(value);
    if (!collection) return value_text(value);
    const size_t size = collection->size();
    const std::string head = is_labelled ? format("{}({}) ", prefix(), size) : "";
    const std::string body = items(value.ref(), *collection, size);
    return collection->is_map() ? format("{}{{{}}}", head, body) : format("{}[{}]", head, body);
  }

 private:
  static constexpr size_t most_levels = 6;

  static std::string label(Ref object) {
    const Klass& klass = class_of(object);
    std::string name = escaped(source_name(klass));
    if (klass.is_array()) name.insert(name.find('[') + 1, std::to_string(Object::at(object)->length()));
    return format("{}#{}", name, Tracing::get().object_ids().id_of(object));
  }

  std::string quoted(const HeapText& characters) const {
    const size_t most = open_.empty() ? limits_.characters : one_line_limits.characters;
    return string_literal_of(characters.first(most)) +
           (characters.length > most ? format("...({} chars)", characters.length) : "");
  }

  std::string holder(Ref object, const HeldValue& held) {
    std::string result = label(object) + '{';
    open_.push_back(object);
    if (held.value) result += text(*held.value, false);
    open_.pop_back();
    return result + '}';
  }

  // In the form of a trace, where an array inside an array shows no elements.
  std::string array(Ref object) {
    std::string result = label(object);
    if (!open_.empty() && class_of(open_.back()).is_array()) return result;
    const size_t length = Peek(object).length();
    open_.push_back(object);
    result += '{';
    size_t shown = 0;
    for (; shown < std::min(length, ObjectView::most_elements) && written_ < limits_.all_values; shown++)
      result += (shown == 0 ? "" : ", ") + text(element_of(object, shown), false);
    open_.pop_back();
    return result + (shown == length ? "}" : shown == 0 ? "...}" : ", ...}");
  }

  std::string items(Ref object, const CollectionView& collection, size_t size) {
    const size_t most = open_.empty() ? limits_.elements : one_line_limits.elements;
    const std::vector<CollectionItem> found = collection.items(0, most);
    open_.push_back(object);
    std::string result;
    size_t shown = 0;
    for (; shown < found.size() && written_ < limits_.all_values; shown++) {
      if (shown != 0) result += ", ";
      if (collection.is_map()) result += text(found[shown].key.value, false) + '=';
      result += text(found[shown].value.value, false);
    }
    open_.pop_back();
    if (shown >= size) return result;
    // In the middle of a change, such as a resize, the fields may not lead to every item.
    const bool is_cut = shown < found.size() || shown == most;
    return format("{}{}... {} {}", result, shown == 0 ? "" : ", ", size - shown, is_cut ? "more" : "out of reach");
  }

  const ContentLimits& limits_;
  std::vector<Ref> open_;  // The objects around the value that is being written.
  size_t written_ = 0;
};

using ValueWriter = std::string (*)(const TypedValue&);

// Empty if the first line has shown them all.
std::string element_lines(Ref array, ValueWriter write) {
  const size_t length = Peek(array).length();
  if (length <= ObjectView::most_elements) return {};
  std::string lines;
  for (size_t i = 0; i < std::min(length, print_limits.elements); i++)
    lines += format("  [{}] = {}\n", i, write(element_of(array, i)));
  return length > print_limits.elements ? format("{}  and {} more\n", lines, length - print_limits.elements) : lines;
}

std::string part_lines(Ref object, ValueWriter write, bool with_library_fields) {
  if (class_of(object).is_array()) return element_lines(object, write);
  std::string lines;
  for (const Evaluated& field : shown_fields(object)) {
    if (with_library_fields || !field.storage.field->holder->is_from_jdk())
      lines += format("  {} = {}\n", local_name(field.value), write(field.value));
  }
  return lines;
}

}  // namespace

std::string content_text(const TypedValue& value) { return ContentWriter(one_line_limits).text(value, true); }

std::string inner_content_text(const TypedValue& value) { return ContentWriter(one_line_limits).text(value, false); }

std::string printed_lines(const TypedValue& value) {
  const std::string first = ContentWriter(print_limits).text(value, true) + '\n';
  if (!is_object(unboxed(value))) return first;
  // The content stands for the library's fields, but not for those that a subclass adds.
  const bool shows_content = any_characters(value) || held_value(value) || CollectionView::of(value);
  return first + part_lines(value.ref(), content_text, !shows_content);
}

std::string raw_lines(const TypedValue& value) {
  const std::string first = value_text(value) + '\n';
  return is_object(value) ? first + part_lines(value.ref(), value_text, true) : first;
}

}  // namespace vm::debugger

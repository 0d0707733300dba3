#include "trace/value_text.hpp"

#include <cmath>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "classfile/instruction_text.hpp"
#include "object/known.hpp"
#include "trace/names.hpp"
#include "trace/object_view.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

constexpr size_t longest_message = 400;

// A nested array shows no elements, so an array that holds itself causes no endless recursion.
enum class Depth : bool { outer, inner };

template <typename Float>
std::string floating_text(Float value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const std::string shortest = format("{}", value);
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

// Valid in JSON too, if it is finite.
std::string number_text(const TypedValue& value) {
  switch (value.type) {
    case BasicType::long_: return std::to_string(from_slot<int64_t>(value.bits));
    case BasicType::float_: return floating_text(from_slot<float>(value.bits));
    case BasicType::double_: return floating_text(from_slot<double>(value.bits));
    default: return std::to_string(from_slot<int32_t>(value.bits));
  }
}

// A class may leave any int in a local that it declares boolean or char. The whole int is shown, since that is a bug.
bool is_boolean(const TypedValue& value) {
  return value.type == BasicType::boolean && static_cast<uint32_t>(value.bits) <= 1;
}
bool is_char(const TypedValue& value) {
  return value.type == BasicType::char_ && static_cast<uint32_t>(value.bits) <= 0xffff;
}

std::string quoted_text(std::string_view modified_utf8, char quote) {
  std::string text(1, quote);
  for (const char letter : escaped(modified_utf8)) {
    if (letter == quote) text += '\\';
    text += letter;
  }
  return text + quote;
}

std::string string_text_of(const ObjectView& view) {
  return quoted_text(*view.text, '"') + (view.is_cut ? format("...({} chars)", *view.length) : "");
}

std::string text_of(const TypedValue& value, Depth depth);

std::string array_text(Ref array, const ObjectView& view, Depth depth) {
  std::string text = escaped(source_name(*view.klass));
  text.insert(text.find('[') + 1, std::to_string(*view.length));
  text += format("#{}", Tracing::get().object_ids().id_of(array));
  if (depth == Depth::inner) return text;
  text += '{';
  for (const TypedValue& element : view.elements) {
    if (&element != view.elements.data()) text += ", ";
    text += text_of(element, Depth::inner);
  }
  return text + (view.is_cut ? ", ...}" : "}");
}

std::string object_text(const TypedValue& value, Depth depth) {
  const Ref object = value.ref();
  if (object == Ref::null) return "null";
  const ObjectView view(value);
  if (view.text) return string_text_of(view);
  if (view.klass->is_array()) return array_text(object, view, depth);
  const std::string name =
      format("{}#{}", escaped(source_name(*view.klass)), Tracing::get().object_ids().id_of(object));
  if (view.mirrored != nullptr) return format("{}{{{}}}", name, escaped(source_name(*view.mirrored)));
  return view.boxed ? format("{}{{{}}}", name, text_of(*view.boxed, depth)) : name;
}

std::string text_of(const TypedValue& value, Depth depth) {
  if (is_boolean(value)) return from_slot<int32_t>(value.bits) != 0 ? "true" : "false";
  if (is_char(value))
    return quoted_text(encode_modified_utf8(std::u16string(1, from_slot<char16_t>(value.bits))), '\'');
  switch (value.type) {
    case BasicType::reference: return object_text(value, depth);
    case BasicType::long_: return number_text(value) + 'L';
    case BasicType::float_: return number_text(value) + 'f';
    case TypedValue::return_address: return "return@" + number_text(value);
    default: return number_text(value);
  }
}

std::string primitive_json(const TypedValue& value) {
  if (is_boolean(value)) return text_of(value, Depth::outer);
  const std::string text = number_text(value);
  return text == "NaN" || text.ends_with("Infinity") ? '"' + text + '"' : text;
}

std::string json_keys(const TypedValue& value, Depth depth) {
  std::string keys = format(R"("type":"{}",)", type_name(value));
  if (value.type != BasicType::reference) return keys + R"("value":)" + primitive_json(value);
  if (value.ref() == Ref::null) return keys + R"("value":null)";
  const ObjectView view(value);
  keys += R"("class":)" + json_string(source_name(*view.klass));
  if (!view.text) keys += format(R"(,"id":{})", Tracing::get().object_ids().id_of(value.ref()));
  if (view.length) keys += format(R"(,"length":{})", *view.length);
  if (view.text) keys += R"(,"value":)" + json_string(*view.text);
  if (view.boxed) keys += R"(,"value":)" + primitive_json(*view.boxed);
  if (view.mirrored != nullptr) keys += R"(,"value":)" + json_string(source_name(*view.mirrored));
  if (!view.klass->is_array() || depth == Depth::inner) return keys;
  keys += R"(,"elements":[)";
  for (const TypedValue& element : view.elements) {
    if (&element != view.elements.data()) keys += ',';
    keys +=
        element.type == BasicType::reference ? '{' + json_keys(element, Depth::inner) + '}' : primitive_json(element);
  }
  return keys + ']';
}

// Not through known::Throwable: that could link the class, and a closure must not run Java code.
std::optional<ObjectView> message_of(Ref exception) {
  Klass* throwable = Object::at(exception)->klass();
  while (throwable->name() != known::Throwable.name()) throwable = throwable->super();
  const Ref message = Object::at(exception)->field<Ref>(throwable->find_field("detailMessage"_symbol)->offset);
  return message == Ref::null ? std::nullopt : std::optional(ObjectView(message, longest_message));
}

}  // namespace

const char* type_name(const TypedValue& value) {
  if (value.type == TypedValue::return_address) return "returnAddress";
  return value.type == BasicType::reference ? "reference" : java_name(value.type);
}

std::string value_text(const TypedValue& value) { return text_of(value, Depth::outer); }

std::string local_name(const TypedValue& value) {
  return value.name ? escaped(value.name.view()) : std::to_string(value.local);
}

std::string list_text(const std::vector<TypedValue>& values) {
  std::string text = "[";
  for (const TypedValue& value : values) {
    if (&value != values.data()) text += ", ";
    if (value.local >= 0) text += local_name(value) + '=';
    text += value_text(value);
  }
  return text + ']';
}

std::string exception_text(Ref exception) {
  const std::optional<ObjectView> message = message_of(exception);
  return value_text(TypedValue::of(exception)) + (message ? ' ' + string_text_of(*message) : "");
}

std::string long_string_text(Ref string, size_t most_characters) {
  return string_text_of(ObjectView(string, most_characters));
}

std::string list_json(const std::vector<TypedValue>& values) {
  std::string text = "[";
  for (const TypedValue& value : values) {
    text += &value == values.data() ? "{" : ",{";
    if (value.local >= 0) text += format(R"("slot":{},)", value.local);
    if (value.name) text += format(R"("name":{},)", json_string(value.name.view()));
    text += json_keys(value, Depth::outer) + '}';
  }
  return text + ']';
}

std::string exception_json(Ref exception) {
  const std::optional<ObjectView> message = message_of(exception);
  return format("{{{}{}}}", json_keys(TypedValue::of(exception), Depth::outer),
                message ? R"(,"message":)" + json_string(*message->text) : "");
}

}  // namespace vm

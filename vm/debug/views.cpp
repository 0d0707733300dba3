#include "debug/views.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "trace/names.hpp"
#include "trace/object_view.hpp"
#include "trace/tracing.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

constexpr size_t most_frames = 200;
constexpr size_t most_elements = 100;
constexpr size_t most_characters = 2000;

FrameValues require_values(const Frame& frame) {
  if (has_values(frame)) return values_of(frame);
  if (frame.method->flags().is_native()) throw BadCommand("a native method has no values to show.");
  throw BadCommand(format("{} is out of scope, so its values are not kept. Start with --trace-scope=all to see them.",
                          escaped(dotted_name(*frame.method))));
}

// A class's own fields come before the inherited ones that they hide. A Class object also has the statics of its class.
std::vector<TypedValue> fields_of(Ref object) {
  std::vector<TypedValue> values;
  const auto add_fields = [&](Klass& klass, bool statics) {
    for (const Field& field : klass.fields()) {
      if (field.is_injected() || field.flags.is_static() != statics) continue;
      values.emplace_back(TypedValue::read(object, field.offset, field.type)).name = field.name;
    }
  };
  Klass* klass = Object::at(object)->klass();
  if (klass->shape == Shape::mirror) {
    add_fields(*Klass::of_mirror(Handle::of_cell(&object)), true);
    return values;
  }
  for (; klass != nullptr; klass = klass->super()) add_fields(*klass, false);
  return values;
}

const TypedValue* find_named(const std::vector<TypedValue>& values, std::string_view name) {
  const auto found = std::find_if(values.begin(), values.end(), [&](const TypedValue& value) {
    return (value.name && to_utf8(value.name.view()) == name) ||
           (value.local >= 0 && std::to_string(value.local) == name);
  });
  return found == values.end() ? nullptr : &*found;
}

class Evaluator {
 public:
  Evaluator(const Frame& frame, std::string_view expression) : frame_(frame), whole_(expression), rest_(expression) {}

  TypedValue evaluate() {
    TypedValue value = first_value();
    while (!rest_.empty()) {
      if (value.type != BasicType::reference || value.ref() == Ref::null)
        fail(format("is {}, which has no parts", value_text(value)));
      value = rest_.starts_with('[') ? element(value.ref()) : field(value.ref());
    }
    return value;
  }

 private:
  // The message names the part of the expression that has been read.
  [[noreturn]] void fail(const std::string& complaint) const {
    throw BadCommand(format("{} {}.", printable(whole_.substr(0, whole_.size() - rest_.size())), complaint));
  }

  std::string_view take_name() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of(".["));
    rest_.remove_prefix(name.size());
    return name;
  }

  size_t take_index(size_t count) {
    const size_t close = rest_.find(']');
    const std::optional<uint64_t> index =
        close == std::string_view::npos ? std::nullopt : whole_number(rest_.substr(1, close - 1));
    if (!index) fail("needs a number in brackets, as in [0]");
    if (*index >= count) fail(format("has {} elements, and none at {}", count, *index));
    rest_.remove_prefix(close + 1);
    return *index;
  }

  TypedValue first_value() {
    const std::string_view name = take_name();
    if (name.starts_with('#')) {
      const Ref object = Tracing::get().object_ids().object_with_id(whole_number(name.substr(1)).value_or(0));
      if (object == Ref::null) fail("is not the id of an object that has been shown and is still alive");
      return TypedValue::of(object);
    }
    const FrameValues values = require_values(frame_);
    if (const TypedValue* local = find_named(values.locals, name)) return *local;
    if (name == "stack" && rest_.starts_with('[')) return values.stack[take_index(values.stack.size())];
    const Ref mirror = frame_.method->holder()->mirror().ref();
    if (name == "class") return TypedValue::of(mirror);
    const bool has_receiver = !frame_.method->flags().is_static() && !values.locals.empty() &&
                              values.locals[0].local == 0 && values.locals[0].type == BasicType::reference;
    if (name == "this" && has_receiver) return values.locals[0];
    for (const Ref holder : {has_receiver ? values.locals[0].ref() : Ref::null, mirror}) {
      const std::vector<TypedValue> fields = holder == Ref::null ? std::vector<TypedValue>() : fields_of(holder);
      if (const TypedValue* found = find_named(fields, name)) return *found;
    }
    fail("is no local or field here. `locals` lists the locals; compile with javac -g for their names");
  }

  TypedValue element(Ref array) {
    if (!Object::at(array)->klass()->is_array()) fail("is not an array");
    return element_of(array, take_index(Object::at(array)->length()));
  }

  TypedValue field(Ref object) {
    if (!rest_.starts_with('.')) fail("must be followed by .field or [index]");
    rest_.remove_prefix(1);
    const std::string_view name = take_name();
    if (name == "length" && Object::at(object)->klass()->is_array())
      return {BasicType::int_, to_slot(Object::at(object)->length())};
    const std::vector<TypedValue> fields = fields_of(object);
    if (const TypedValue* found = find_named(fields, name)) return *found;
    fail(format("is no field of {}. Print the object to see its fields",
                escaped(source_name(*Object::at(object)->klass()))));
  }

  const Frame& frame_;
  std::string_view whole_;
  std::string_view rest_;
};

std::string show_elements(Ref array) {
  const auto length = static_cast<size_t>(Object::at(array)->length());
  if (length <= ObjectView::most_elements) return {};
  std::string text;
  for (size_t i = 0; i < std::min(length, most_elements); i++)
    text += format("  [{}] = {}\n", i, value_text(element_of(array, i)));
  return length > most_elements ? format("{}  and {} more\n", text, length - most_elements) : text;
}

}  // namespace

std::vector<Frame> visible_frames() {
  std::vector<Frame> frames;
  for (FrameIterator frame; !frame.done(); frame.next()) {
    if (has_values(*frame) || !frame->method->is_hidden()) frames.push_back(*frame);
  }
  return frames;
}

std::string show_backtrace(const std::vector<Frame>& frames, size_t selected) {
  std::string text;
  const size_t shown = std::min(frames.size(), selected + most_frames);
  for (size_t i = 0; i < shown; i++) {
    text += format("{} {:3}  {} bci {}\n", i == selected ? "=>" : "  ", i,
                   frame_text(*frames[i].method, frames[i].bci()), frames[i].bci());
  }
  return shown < frames.size() ? format("{}   and {} more\n", text, frames.size() - shown) : text;
}

std::string show_instructions(const Frame& frame, size_t reach) {
  const Code& code = frame.method->code();
  if (code.bytes.empty()) return "   (a native method)\n";
  std::vector<uint32_t> starts;
  for (uint32_t bci = 0; bci < code.bytes.size(); bci = code.at(bci).next_bci()) starts.push_back(bci);
  const size_t here = std::find(starts.begin(), starts.end(), frame.bci()) - starts.begin();
  std::string text;
  for (size_t i = here - std::min(here, reach); i < std::min(starts.size(), here + reach + 1); i++) {
    text += format("{} {:4}  {}\n", i == here ? "=>" : "  ", starts[i],
                   instruction_text(frame.method->holder()->file(), code.at(starts[i])));
  }
  return text;
}

std::string show_stack(const Frame& frame) {
  const std::vector<TypedValue> stack = require_values(frame).stack;
  std::string text;
  for (size_t i = 0; i < stack.size(); i++)
    text += format("{:3}  {:9} {}\n", i, type_name(stack[i]), value_text(stack[i]));
  return text.empty() ? "The operand stack is empty.\n" : text;
}

std::string show_locals(const Frame& frame) {
  std::string text;
  for (const TypedValue& local : require_values(frame).locals) {
    text += format("{:3}  {:9} {}{}\n", local.local, type_name(local), local.name ? local_name(local) + " = " : "",
                   value_text(local));
  }
  return text.empty() ? "No local holds a value.\n" : text;
}

std::string show_expression(const Frame& frame, const std::string& expression) {
  const TypedValue value = Evaluator(frame, expression).evaluate();
  if (value.type != BasicType::reference || value.ref() == Ref::null) return value_text(value) + '\n';
  const ObjectView view(value.ref());
  if (view.text) return long_string_text(value.ref(), most_characters) + '\n';
  std::string text = value_text(value) + '\n';
  if (view.klass->is_array()) return text + show_elements(value.ref());
  for (const TypedValue& field : fields_of(value.ref()))
    text += format("  {} = {}\n", local_name(field), value_text(field));
  return text;
}

}  // namespace vm::debugger

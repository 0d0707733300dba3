#include "debug/values/name_completion.hpp"

#include <set>

#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/collection_view.hpp"
#include "debug/values/expression_tree.hpp"
#include "debug/values/frame_scope.hpp"
#include "debug/values/loaded_classes.hpp"
#include "debug/values/simple_contents.hpp"
#include "debug/values/value_views.hpp"

namespace vm::debugger {
namespace {

// Where the names, dots and indices that end the text begin.
size_t start_of_last_operand(std::string_view text) {
  size_t start = text.size();
  for (int open_brackets = 0; start > 0; start--) {
    const char letter = text[start - 1];
    if (letter == ']') {
      open_brackets++;
    } else if (open_brackets > 0) {
      if (letter == '[') open_brackets--;
    } else if (!is_name_letter(letter) && letter != '.' && letter != '#') {
      break;
    }
  }
  return start;
}

std::vector<std::string> unqualified_names(const Scene& scene, bool with_classes) {
  FrameScope scope(scene.frame);
  std::vector<std::string> names = scope.names();
  if (scope.receiver()) names.emplace_back("this");
  if (scene.run.exception != Ref::null) names.emplace_back("exception");
  if (!with_classes) return names;
  for_each_loaded_class([&](Klass& klass) {
    const std::string_view name = klass.name().view();
    if (!klass.is_from_jdk() && !klass.is_hidden()) names.emplace_back(name.substr(name.find_last_of("/$") + 1));
  });
  return names;
}

std::vector<std::string> member_names(const Scene& scene, const std::string& owner) {
  TypedValue value = TypedValue::of(Ref::null);
  try {
    value = Expression(owner).evaluate(scene).value;
  } catch (const BadCommand&) {
    // Half-typed text is often no expression yet.
    return {};
  }
  std::vector<std::string> names;
  if (!is_object(value)) return names;
  Klass* mirrored = class_mirrored_by(value.ref());
  for (const Field* field : reachable_fields(mirrored != nullptr ? *mirrored : class_of(value.ref()))) {
    if (field->flags.is_static() == (mirrored != nullptr)) names.emplace_back(field->name.view());
  }
  if (class_of(value.ref()).is_array() || string_characters(value) || builder_characters(value)) {
    names.emplace_back("length");
  } else if (CollectionView::of(value)) {
    names.emplace_back("size");
  }
  return names;
}

}  // namespace

std::vector<std::string> complete_names(const StoppedRun& run, const AskNames& question) {
  const Scene scene = scene_of(run, question.frame);
  const std::string& text = question.text;
  size_t name_start = text.size();
  while (name_start > 0 && is_name_letter(text[name_start - 1])) name_start--;
  const size_t operand_start = start_of_last_operand(text);
  const size_t word_start = text.substr(0, operand_start).rfind(' ') + 1;
  const std::string typed = text.substr(name_start);

  std::vector<std::string> names;
  if (name_start == operand_start) {
    names = unqualified_names(scene, !typed.empty());
  } else if (text[name_start - 1] == '.') {
    names = member_names(scene, text.substr(operand_start, name_start - 1 - operand_start));
  }
  std::set<std::string> words;
  for (const std::string& name : names) {
    if (!name.empty() && to_utf8(name).starts_with(typed))
      words.insert(text.substr(word_start, name_start - word_start) + name_in_expression(name));
  }
  return {words.begin(), words.end()};
}

}  // namespace vm::debugger

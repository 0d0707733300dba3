#include "debug/values/loaded_classes.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger {
namespace {

bool separates_class_names(char letter) { return letter == '.' || letter == '/' || letter == '$'; }

// Java's rules of scope, as far as they can be followed without the imports. The best comes first.
enum class ClassNearness { nested, same_package, whole_name, java_lang, application, library };

ClassNearness nearness_of(const Klass& klass, std::string_view written, const Klass* context) {
  const std::string_view name = klass.name().view();
  const std::string_view omitted = name.substr(0, name.size() - written.size());
  if (context != nullptr) {
    const std::string inside = format("{}$", context->name().view());
    if (omitted.ends_with('$') && inside.starts_with(omitted)) return ClassNearness::nested;
    if (!omitted.ends_with('$') && klass.package() == context->package()) return ClassNearness::same_package;
  }
  if (omitted.empty()) return ClassNearness::whole_name;
  if (omitted == "java/lang/") return ClassNearness::java_lang;
  return klass.is_from_jdk() ? ClassNearness::library : ClassNearness::application;
}

}  // namespace

void for_each_loaded_class(const std::function<void(Klass&)>& visit) {
  LoaderData::for_each([&](LoaderData& data) {
    for (Klass* klass : data.classes()) {
      if (klass->has_file()) visit(*klass);
    }
  });
}

bool answers_to(const Klass& klass, std::string_view written) {
  const std::string_view name = klass.name().view();
  if (written.size() > name.size()) return false;
  const size_t start = name.size() - written.size();
  if (start > 0 && !separates_class_names(name[start - 1])) return false;
  return std::ranges::equal(written, name.substr(start), [](char typed, char real) {
    return typed == real || (typed == '.' && separates_class_names(real));
  });
}

Klass* class_written_as(std::string_view written, const Klass* context) {
  Klass* best = nullptr;
  const Klass* rival = nullptr;
  ClassNearness best_nearness = ClassNearness::library;
  for_each_loaded_class([&](Klass& klass) {
    if (!answers_to(klass, written)) return;
    const ClassNearness nearness = nearness_of(klass, written, context);
    if (best == nullptr || nearness < best_nearness) {
      best = &klass;
      best_nearness = nearness;
      rival = nullptr;
    } else if (klass.name() == best->name()) {
      if (context != nullptr && &klass.loader() == &context->loader()) best = &klass;
    } else if (nearness == best_nearness && nearness == ClassNearness::nested) {
      // The innermost declaration hides the others.
      if (klass.name().view().size() > best->name().view().size()) best = &klass;
    } else if (nearness == best_nearness) {
      rival = &klass;
    }
  });
  if (rival == nullptr) return best;
  throw BadCommand(format("{} could be {} or {}. Write more of the name.", escaped(written),
                          escaped(best->external_name()), escaped(rival->external_name())));
}

Klass* loaded_outer_class(const Klass& klass) {
  const std::string_view name = klass.name().view();
  if (name.find('$') == std::string_view::npos) return nullptr;
  Klass* nearest = nullptr;
  size_t longest = 0;
  for (Klass* other : klass.loader().classes()) {
    const std::string_view outer = other->name().view();
    if (outer.size() > longest && outer.size() < name.size() && name[outer.size()] == '$' && name.starts_with(outer)) {
      nearest = other;
      longest = outer.size();
    }
  }
  return nearest;
}

uint64_t loaded_classes_version() { return LoaderData::class_count() + 2 * LoaderData::unloaded_class_count(); }

}  // namespace vm::debugger

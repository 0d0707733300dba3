#include "debug/places/place_checks.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/nearest_names.hpp"

namespace vm::debugger {
namespace {

std::string last_words_of(const std::string& class_name, size_t dots) {
  size_t start = class_name.size();
  for (; start > 0; start--) {
    if (class_name[start - 1] == '/' && dots-- == 0) break;
  }
  return with_dots(class_name.substr(start));
}

}  // namespace

std::string shown_class(const ReadClass& read) { return escaped(with_dots(read.file->name.view())); }

KnownClasses::List classes_for_methods(KnownClasses& classes, bool from_jdk, const NamePattern& pattern) {
  const NamePattern qualifier(pattern.qualifier());
  // A wildcard may stand for dots too, so then the last dot need not be the one before the method.
  const bool may_be_anywhere = qualifier.text().empty() || pattern.last_word().find('*') != std::string::npos;
  return classes.select(from_jdk, [&](const KnownClass& each) {
    if (pattern.fits(each.name) || qualifier.fits(each.name)) return true;
    return may_be_anywhere && (!from_jdk || !each.loaded_name.empty());
  });
}

CheckedPlace found_place(const Place& place, const std::vector<const ReadClass*>& holders, bool is_short) {
  CheckedPlace checked{place, std::ranges::none_of(holders, &ReadClass::is_loaded)};
  const ReadClass& first = *holders.front();
  checked.place.is_in_library = first.known->is_from_jdk;
  if (checked.is_pending) {
    checked.note = format("It is pending: {} {} not loaded yet.", shown_class(first),
                          holders.back() == &first ? "is" : "and others are");
  } else if (is_short && first.known->is_from_jdk) {
    checked.note = format("No class of the program has it, so it is in the JDK, in {}{}.", shown_class(first),
                          holders.back() == &first ? "" : " and others");
  }
  return checked;
}

CheckedPlace unknown_place(Place place, const std::string& finding) {
  return {std::move(place), true, "It is pending: " + finding};
}

CheckedPlace refuse_place(const Place& place, const std::vector<ReadClass>& named, bool is_short,
                          const std::string& finding) {
  const bool is_chance =
      is_short && named.front().known->is_from_jdk && std::ranges::none_of(named, &ReadClass::is_loaded);
  if (!is_chance) throw BadCommand(finding);
  return unknown_place(place, "no class of the program has it, and " + finding);
}

std::vector<std::string> nearest_classes(KnownClasses& classes, const std::string& typed) {
  const size_t dots = std::ranges::count(typed, '.');
  for (const bool from_jdk : {false, true}) {
    std::vector<std::string> names;
    for (const KnownClass* each : classes.select(from_jdk, [](const KnownClass&) { return true; })) {
      names.push_back(last_words_of(each->name, dots));
    }
    std::erase(names, typed);
    if (names = nearest_names(typed, names); !names.empty()) return names;
  }
  // The package may be what is wrong.
  const NamePattern simple_name(typed.substr(typed.rfind('.') + 1));
  std::vector<std::string> names;
  for (const bool from_jdk : {false, true}) {
    for (const KnownClass* each :
         classes.select(from_jdk, [&](const KnownClass& known) { return simple_name.fits(known.name); })) {
      if (dots != 0 && names.size() < most_offers) names.push_back(with_dots(each->name));
    }
  }
  return names;
}

}  // namespace vm::debugger

// Checks `exception CLASS`.
#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/places/nearest_names.hpp"
#include "debug/places/place_checks.hpp"

namespace vm::debugger {
namespace {

// Also if one of its superclasses is not found.
bool may_be_thrown(KnownClasses& classes, const ClassFile& file) {
  std::set<std::string> seen;
  for (std::string name = to_utf8(file.name.view()); name != "java/lang/Throwable";) {
    const ReadClass each = classes.read(name);
    if (each.file == nullptr) return true;
    if (!each.file->super_name || !seen.insert(name).second) return false;
    name = to_utf8(each.file->super_name.view());
  }
  return true;
}

}  // namespace

// The JDK throws for the program, so here a short name means the classes of both.
CheckedPlace check_catch_place(KnownClasses& classes, const Place& place) {
  const NamePattern pattern(place.pattern);
  KnownClasses::List named;
  for (const bool from_jdk : {false, true}) {
    std::ranges::copy(classes.select(from_jdk, [&](const KnownClass& each) { return pattern.fits(each.name); }),
                      std::back_inserter(named));
  }
  if (pattern.is_glob() && !named.empty()) return {place};
  std::vector<ReadClass> files;
  classes.read(named, files);
  if (files.empty()) {
    return unknown_place(place, format("no such class is loaded or on the class path.{}",
                                       offer_of(nearest_classes(classes, pattern.text()))));
  }
  std::vector<const ReadClass*> thrown;
  for (const ReadClass& each : files) {
    if (may_be_thrown(classes, *each.file)) thrown.push_back(&each);
  }
  if (thrown.empty()) {
    return refuse_place(place, files, pattern.qualifier().empty(),
                        format("{} does not extend Throwable, so it is never thrown.", shown_class(files.front())));
  }
  CheckedPlace checked = found_place(place, thrown, false);
  checked.place.is_in_library = true;
  return checked;
}

}  // namespace vm::debugger

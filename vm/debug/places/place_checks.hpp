#pragma once

#include <string>
#include <vector>

#include "debug/places/known_classes.hpp"
#include "debug/places/name_pattern.hpp"

// How a parsed place is checked against the known classes. Each check throws BadCommand.
namespace vm::debugger {

CheckedPlace check_method_place(KnownClasses& classes, const Place& place);
CheckedPlace check_line_place(KnownClasses& classes, const Place& place);
CheckedPlace check_catch_place(KnownClasses& classes, const Place& place);

// The rest is what those three share. Texts are escaped.

std::string shown_class(const ReadClass& read);  // a.b.Tour
// The classes that the pattern fits, or whose methods it may fit.
KnownClasses::List classes_for_methods(KnownClasses& classes, bool from_jdk, const NamePattern& pattern);
// For a place that those classes have. `is_short` says that its words could have meant one of the program's.
CheckedPlace found_place(const Place& place, const std::vector<const ReadClass*>& holders, bool is_short);
// For a place that no known class has, but that one which is defined later may have.
CheckedPlace unknown_place(Place place, const std::string& finding);
// The same if the JDK has classes of that short name by chance, and none is loaded. Otherwise it throws the finding.
CheckedPlace refuse_place(const Place& place, const std::vector<ReadClass>& named, bool is_short,
                          const std::string& finding);
// With as many of their packages as `typed` has.
std::vector<std::string> nearest_classes(KnownClasses& classes, const std::string& typed);

}  // namespace vm::debugger

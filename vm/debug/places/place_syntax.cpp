#include "debug/places/place_syntax.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/patterns.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger {

Place parse_place(const std::string& text) {
  Place place{Place::Kind::bci, text};
  const size_t mark = text.find_last_of("@:");
  if (text == "exception" || text.starts_with("exception ")) {
    const size_t name = text.find_first_not_of(' ', text.find(' '));
    place = {Place::Kind::exception, name == std::string::npos ? "*" : text.substr(name)};
  } else if (mark != std::string::npos && !text.substr(0, mark + 1).ends_with("::")) {
    const std::optional<uint64_t> number = whole_number(text.substr(mark + 1));
    if (!number) {
      throw BadCommand(
          format("{}: a number must follow the {}, as in Main.run@4 or Main.java:12.", printable(text), text[mark]));
    }
    place = {text[mark] == '@' ? Place::Kind::bci : Place::Kind::line, text.substr(0, mark), *number};
  } else if (whole_number(text)) {
    throw BadCommand(format("{0} could be a line or a bci. Write :{0} or @{0}.", text));
  }
  // A folder's name may hold any character.
  const bool may_be_path = place.kind == Place::Kind::line;
  const size_t checked_from = may_be_path ? place.pattern.find_last_of("/\\") + 1 : 0;
  if (const char* fault = fault_in_pattern(place.pattern.substr(checked_from))) {
    throw BadCommand(format("{}: {}. Give METHOD, METHOD@BCI, FILE:LINE or `exception`.", printable(text), fault));
  }
  return place;
}

}  // namespace vm::debugger

#include "debug/breakpoints.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/text/patterns.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "trace/names.hpp"
#include "trace/patterns.hpp"

namespace vm::debugger {
namespace {

// The package may be left out.
bool is_named(const std::string& pattern, const Method& method) {
  return matches_method(pattern, method) || matches_method("*." + pattern, method);
}

bool is_in_file(const std::string& path, const Method& method) {
  const std::string file = to_utf8(file_name(method));
  return !file.empty() && ('/' + path).ends_with('/' + file);
}

}  // namespace

Breakpoints::Breakpoints(const std::vector<std::string>& places) {
  for (const std::string& place : places) all_.push_back(place.empty() ? Breakpoint() : parse(place));
}

Breakpoints::Breakpoint Breakpoints::parse(const std::string& place) {
  using enum Breakpoint::Kind;
  Breakpoint parsed{place, bci, place};
  const size_t mark = place.find_last_of("@:");
  if (place == "exception" || place.starts_with("exception ")) {
    parsed.kind = exception;
    parsed.pattern = place == "exception" ? "*" : place.substr(place.find_first_not_of(' ', place.find(' ')));
  } else if (mark != std::string::npos && !place.substr(0, mark + 1).ends_with("::")) {
    const std::optional<uint64_t> number = whole_number(place.substr(mark + 1));
    parsed = {place, place[mark] == '@' ? bci : line, place.substr(0, mark), number.value_or(0)};
    if (!number)
      throw BadCommand(
          format("{}: a number must follow the {}, as in Main.run@4 or Main.java:12.", printable(place), place[mark]));
  } else if (whole_number(place)) {
    throw BadCommand(format("{0} could be a line or a bci. Write :{0} or @{0}.", place));
  }
  if (const char* fault = fault_in_pattern(parsed.pattern)) {
    throw BadCommand(format("{}: {}. Give METHOD, METHOD@BCI, FILE:LINE or `exception`.", printable(place), fault));
  }
  return parsed;
}

size_t Breakpoints::add(const std::string& place) {
  all_.push_back(parse(place));
  by_bci_ = {};
  return all_.size();
}

void Breakpoints::remove(size_t number) {
  if (number == 0 || number > all_.size() || all_[number - 1].place.empty()) {
    throw BadCommand(format("there is no breakpoint {}. `breakpoints` lists them.", number));
  }
  all_[number - 1] = {};
  by_bci_ = {};
}

void Breakpoints::clear() {
  std::fill(all_.begin(), all_.end(), Breakpoint());
  by_bci_ = {};
}

// A line's breakpoint is at each of its entries in the LineNumberTable, so a loop's header stops in every iteration.
std::vector<uint32_t> Breakpoints::find_in(const Method& method) const {
  const Code& code = method.code();
  std::vector<uint32_t> numbers(code.bytes.size());
  for (auto number = static_cast<uint32_t>(all_.size()); number > 0; number--) {
    const Breakpoint& each = all_[number - 1];
    if (each.kind == Breakpoint::Kind::bci && each.number < numbers.size() && is_named(each.pattern, method)) {
      numbers[each.number] = number;
    }
    if (each.kind != Breakpoint::Kind::line || !(is_in_file(each.pattern, method) || is_named(each.pattern, method)))
      continue;
    bool was_on_line = false;
    for (uint32_t bci = 0; bci < numbers.size(); bci = code.at(bci).next_bci()) {
      const bool is_on_line = method.line_number_at(static_cast<int>(bci)) == static_cast<int64_t>(each.number);
      if (!std::exchange(was_on_line, is_on_line) && is_on_line) numbers[bci] = number;
    }
  }
  return numbers;
}

size_t Breakpoints::at(const Step& step) {
  const size_t number = by_bci_.get(step.method(), [&] { return find_in(step.method()); })[step.bci];
  if (number != 0) all_[number - 1].was_reached = true;
  return number;
}

size_t Breakpoints::on_exception(const Klass& thrown) {
  for (size_t i = 0; i < all_.size(); i++) {
    for (const Klass* klass = &thrown; klass != nullptr && all_[i].kind == Breakpoint::Kind::exception;
         klass = klass->super()) {
      if (!matches_class(all_[i].pattern, *klass) && !matches_class("*." + all_[i].pattern, *klass)) continue;
      all_[i].was_reached = true;
      return i + 1;
    }
  }
  return 0;
}

std::vector<std::string> Breakpoints::places() const {
  std::vector<std::string> places;
  for (const Breakpoint& each : all_) places.push_back(each.place);
  return places;
}

std::string Breakpoints::listing() const {
  std::string text;
  for (size_t i = 0; i < all_.size(); i++) {
    if (!all_[i].place.empty()) text += format("{:3}  {}\n", i + 1, printable(all_[i].place));
  }
  return text.empty() ? "There are no breakpoints.\n" : text;
}

std::string Breakpoints::unreached() const {
  std::string text;
  for (size_t i = 0; i < all_.size(); i++) {
    if (all_[i].place.empty() || all_[i].was_reached) continue;
    text += format("Breakpoint {}, {}, was never reached.\n", i + 1, printable(all_[i].place));
  }
  return text;
}

}  // namespace vm::debugger

#include "debug/dap/breakpoint_table.hpp"

#include <algorithm>
#include <set>

#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

// A line is known once its class has been found, which may be long before that is loaded.
bool is_verified(const CheckedPlace& checked) { return !checked.is_pending || checked.line >= 0; }

}  // namespace

uint32_t BreakpointTable::grant(Kind kind, const std::string& file, const Wish& wish) {
  const HitCondition hits = HitCondition::parse(wish.hit_condition);
  Breakpoint& added = wish.add(wish.condition);
  added.ignores = hits.before_first_stop;
  entries_.emplace(added.number, Entry{kind, file, wish, hits, added.checked});
  return added.number;
}

Json BreakpointTable::replace(Kind kind, const std::string& file, const std::vector<Wish>& wishes) {
  std::set<uint32_t> left_over;
  for (const auto& [number, entry] : entries_) {
    if (entry.kind == kind && entry.file == file) left_over.insert(number);
  }
  Json answers = Json::array();
  for (const Wish& wish : wishes) {
    const auto same = std::ranges::find_if(left_over, [&](uint32_t number) {
      const Wish& old = entries_.at(number).wish;
      return old.place == wish.place && old.condition == wish.condition && old.hit_condition == wish.hit_condition;
    });
    try {
      answers.push_back(describe(same == left_over.end() ? grant(kind, file, wish) : left_over.extract(same).value()));
    } catch (const BadCommand& error) {
      answers.push_back({{"verified", false}, {"reason", "failed"}, {"message", error.what()}});
    }
  }
  for (const uint32_t number : left_over) {
    entries_.erase(number);
    if (engine_.breakpoints.all().contains(number)) engine_.breakpoints.remove(number);
  }
  return answers;
}

Json BreakpointTable::describe(uint32_t number) const {
  const Entry& entry = entries_.at(number);
  Json shown = {{"id", number}, {"verified", is_verified(entry.checked)}};
  if (!is_verified(entry.checked)) shown["reason"] = "pending";
  if (!entry.checked.note.empty()) shown["message"] = entry.checked.note;
  if (entry.kind == Kind::source && entry.checked.line >= 0) {
    shown["line"] = conventions_.line_for_client(entry.checked.line);
  }
  return shown;
}

bool BreakpointTable::has_become_verified(uint32_t number, Entry& entry, bool was_hit) {
  if (is_verified(entry.checked)) return false;
  if (was_hit) {
    entry.checked = {};
    return true;
  }
  try {
    // The engine stops at the place that it was given, so a line that would now be moved stays unverified.
    const Breakpoint& set = engine_.breakpoints.at(number);
    const CheckedPlace now = engine_.catalog.check(set.text);
    if (now.place.number == set.checked.place.number) entry.checked = now;
  } catch (const BadCommand&) {
    // Its class has come and has no such place, but another loader's may.
  }
  return is_verified(entry.checked);
}

void BreakpointTable::note_stop(const Stop& stop) {
  for (auto each = entries_.begin(); each != entries_.end();) {
    auto& [number, entry] = *each;
    if (!engine_.breakpoints.all().contains(number)) {
      client_.send_event("breakpoint", {{"reason", "removed"}, {"breakpoint", {{"id", number}, {"verified", false}}}});
      each = entries_.erase(each);
      continue;
    }
    const bool was_hit = std::ranges::count(stop.breakpoints, number) != 0;
    if (was_hit) engine_.breakpoints.at(number).ignores = entry.hits.between_stops;
    // A check searches all the loaded classes, which would slow each single step.
    if (stop.cause != Stop::Cause::arrived && has_become_verified(number, entry, was_hit)) {
      client_.send_event("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(number)}});
    }
    ++each;
  }
}

const char* BreakpointTable::reason_for(uint32_t number) const {
  const auto found = entries_.find(number);
  switch (found == entries_.end() ? Kind::source : found->second.kind) {
    case Kind::source: break;
    case Kind::function: return "function breakpoint";
    case Kind::instruction: return "instruction breakpoint";
    case Kind::exception: return "exception";
    case Kind::data: return "data breakpoint";
  }
  return "breakpoint";
}

}  // namespace vm::debugger::dap

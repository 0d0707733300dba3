#include "debug/dap/breakpoint_requests.hpp"

#include <algorithm>

#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"

namespace vm::debugger::dap {
namespace {

using Wish = BreakpointTable::Wish;
using Group = BreakpointTable::Kind;

Wish with_conditions(Wish wish, const Arguments& given) {
  wish.condition = given.text("condition", "");
  wish.hit_condition = given.text("hitCondition", "");
  return wish;
}

Wish refused_wish(const std::string& cause) {
  return {.add = [cause](const std::string& /*condition*/) -> Breakpoint& { throw BadCommand(cause); }};
}

std::vector<Arguments> required_breakpoints(const Arguments& arguments) {
  if (!arguments.has("breakpoints")) throw BadCommand("`breakpoints` is missing.");
  return arguments.objects("breakpoints");
}

// The places for a filter's condition, which lists classes.
std::vector<std::string> exception_places(std::string classes) {
  std::ranges::replace(classes, ',', ' ');
  std::vector<std::string> places;
  for (const std::string& name : split_at(classes, ' ')) {
    if (!name.empty()) places.push_back("exception " + name);
  }
  if (places.empty()) places.emplace_back("exception");
  return places;
}

}  // namespace

Wish BreakpointRequests::wish_at(const std::string& place) {
  const auto add = [this, place](const std::string& condition) -> Breakpoint& {
    return engine_.add_breakpoint(place, condition);
  };
  return {.place = place, .add = add};
}

Json BreakpointRequests::set_lines(const Arguments& arguments, SourceTable& sources, const Conventions& conventions) {
  const std::string path = sources.path_of(arguments.object("source"));
  std::vector<Wish> wishes;
  for (const Arguments& each : arguments.objects("breakpoints")) {
    const std::string place = format("{}:{}", path, conventions.line_from_client(each.natural("line")));
    const bool logs = !each.text("logMessage", "").empty();
    wishes.push_back(logs ? refused_wish("there are no log points. Stop later, and go back.")
                          : with_conditions(wish_at(place), each));
  }
  return {{"breakpoints", table_.replace(Group::source, path, wishes)}};
}

Json BreakpointRequests::set_functions(const Arguments& arguments) {
  std::vector<Wish> wishes;
  for (const Arguments& each : required_breakpoints(arguments)) {
    wishes.push_back(with_conditions(wish_at(each.text("name")), each));
  }
  return {{"breakpoints", table_.replace(Group::function, "", wishes)}};
}

Json BreakpointRequests::set_instructions(const Arguments& arguments, Disassembly& disassembly) {
  std::vector<Wish> wishes;
  for (const Arguments& each : required_breakpoints(arguments)) {
    const std::string address = each.text("instructionReference");
    const int64_t offset = each.integer("offset", 0);
    const auto add = [this, &disassembly, address, offset](const std::string& condition) -> Breakpoint& {
      const Disassembly::Instruction instruction = disassembly.instruction_at(address, offset);
      return engine_.add_breakpoint(instruction.method, instruction.bci, condition);
    };
    wishes.push_back(with_conditions({.place = format("{}{:+}", address, offset), .add = add}, each));
  }
  return {{"breakpoints", table_.replace(Group::instruction, "", wishes)}};
}

Json BreakpointRequests::set_exceptions(const Arguments& arguments) {
  if (!arguments.has("filters")) throw BadCommand("`filters` is missing.");
  std::vector<std::pair<std::string, std::string>> filters;
  for (const std::string& name : arguments.texts("filters")) filters.emplace_back(name, "");
  for (const Arguments& each : arguments.objects("filterOptions")) {
    filters.emplace_back(each.text("filterId"), each.text("condition", ""));
  }

  // A filter has one answer, and a breakpoint for each of its classes.
  std::vector<Wish> wishes;
  std::vector<size_t> filter_of_wish;
  engine_.stops_at_uncaught = false;
  for (size_t i = 0; i < filters.size(); i++) {
    const auto& [name, classes] = filters[i];
    if (name == "thrown") {
      for (const std::string& place : exception_places(classes)) wishes.push_back(wish_at(place));
    } else if (name != "uncaught") {
      wishes.push_back(refused_wish(format("there is no filter `{}`, only `thrown` and `uncaught`.", printable(name))));
    } else if (!classes.empty()) {
      wishes.push_back(refused_wish("the filter `uncaught` takes no condition."));
    } else {
      engine_.stops_at_uncaught = true;
    }
    filter_of_wish.resize(wishes.size(), i);
  }
  const Json granted = table_.replace(Group::exception, "", wishes);
  std::vector<Json> answers(filters.size(), Json{{"verified", true}});
  for (size_t i = 0; i < granted.size(); i++) {
    Json& answer = answers[filter_of_wish[i]];
    if (answer["verified"] == true) answer = granted[i];
  }
  return {{"breakpoints", answers}};
}

const BreakpointRequests::Offer& BreakpointRequests::offer(const std::string& id) const {
  const uint64_t index = whole_number(id).value_or(offers_.size());
  if (index < offers_.size()) return offers_[index];
  throw BadCommand(format("`{}` is no dataId that `dataBreakpointInfo` gave.", printable(id)));
}

Json BreakpointRequests::set_data(const Arguments& arguments) {
  std::vector<Wish> wishes;
  for (const Arguments& each : required_breakpoints(arguments)) {
    const std::string id = each.text("dataId");
    const auto add = [this, id](const std::string& condition) -> Breakpoint& {
      return engine_.add_watch(offer(id).location, offer(id).text, condition);
    };
    wishes.push_back(each.text("accessType", "write") == "write" ? with_conditions({.place = id, .add = add}, each)
                                                                 : refused_wish("only writes can be watched."));
  }
  return {{"breakpoints", table_.replace(Group::data, "", wishes)}};
}

Json BreakpointRequests::offer_data(const Variables::Named& value, const std::string& name) {
  try {
    if (value.expression.empty()) throw BadCommand(format("`{}` is not kept in one place.", printable(name)));
    const Location location = engine_.locate(value.frame, value.expression);
    auto known = std::ranges::find(offers_, location, &Offer::location);
    if (known == offers_.end()) known = offers_.insert(known, {location, value.expression});
    return {{"dataId", std::to_string(known - offers_.begin())},
            {"description", value.expression},
            {"accessTypes", Json::array({"write"})},
            {"canPersist", false}};
  } catch (const BadCommand& error) {
    return {{"dataId", nullptr}, {"description", error.what()}};
  }
}

}  // namespace vm::debugger::dap

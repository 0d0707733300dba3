#include "debug/dap/variables.hpp"

#include <algorithm>

#include "base/text/printable.hpp"
#include "debug/dap/stacks.hpp"

namespace vm::debugger::dap {
namespace {

// An editor that does not page would ask for a whole array of any size.
constexpr uint64_t most_elements = 10'000;
constexpr uint64_t all_fields = INT32_MAX;

}  // namespace

Json Variables::scopes(FrameId frame) {
  Json all = Json::array();
  const auto add = [&](const char* name, Parent::Kind kind) -> Json& {
    const int64_t reference = parents_.add({kind, frame});
    return all.emplace_back(Json{{"name", name}, {"variablesReference", reference}, {"expensive", false}});
  };
  if (!has_ended(engine_)) {
    add("Locals", Parent::Kind::locals)["presentationHint"] = "locals";
    add("Operand stack", Parent::Kind::operands)["presentationHint"] = "registers";
    add("Statics", Parent::Kind::statics);
  }
  return {{"scopes", all}};
}

std::vector<ValueView> Variables::named_children(const Parent& parent) {
  if (parent.kind == Parent::Kind::object) return engine_.ask(AskParts{parent.object, false, 0, all_fields});
  if (parent.kind == Parent::Kind::statics) {
    const uint64_t holder = engine_.ask(AskValue{parent.frame, "class"}).value.object;
    return holder == 0 ? std::vector<ValueView>() : engine_.ask(AskParts{holder, false, 0, all_fields});
  }
  const FrameValueViews values = engine_.ask(AskFrameValues{parent.frame});
  const bool are_locals = parent.kind == Parent::Kind::locals;
  std::vector<ValueView> all = are_locals ? values.locals : values.stack;
  for (ValueView& each : all) {
    if (each.name.empty()) each.name = are_locals ? format("local {}", each.index) : format("stack[{}]", each.index);
  }
  const Stop& stop = engine_.stop();
  const bool throws =
      !stop.exception.empty() && parent.frame.thread == stop.where.position.thread && parent.frame.depth == 0;
  if (are_locals && throws && std::ranges::count(all, "exception", &ValueView::name) == 0) {
    all.emplace_back(engine_.ask(AskValue{parent.frame, "exception"}).value).name = "exception";
  }
  return all;
}

Json Variables::describe(const ValueView& value, FrameId frame, const char* text_key) {
  const int64_t reference =
      value.object == 0 ? 0 : parents_.add({Parent::Kind::object, frame, value.object, value.elements});
  Json shown = {{text_key, value.content}, {"variablesReference", reference}};
  if (!value.class_name.empty()) shown["type"] = value.class_name;
  if (value.elements != 0) shown["indexedVariables"] = value.elements;
  return shown;
}

Json Variables::children(const Arguments& arguments) {
  Parent& parent = parents_.at(arguments.integer("variablesReference"));
  const std::string filter = arguments.text("filter", "");
  if (!filter.empty() && filter != "named" && filter != "indexed") {
    throw BadCommand(R"(`filter` must be "named" or "indexed".)");
  }
  const uint64_t start = arguments.natural("start", 0);
  const uint64_t count = arguments.natural("count", 0);

  // The page is cut from the fields followed by the elements.
  std::vector<ValueView> page = filter == "indexed" ? std::vector<ValueView>() : named_children(parent);
  const uint64_t fields = page.size();
  const uint64_t total = fields + (filter == "named" ? 0 : parent.elements);
  const uint64_t end = count == 0 ? total : std::min(total, start + count);
  page.resize(std::min(end, fields));
  page.erase(page.begin(), page.begin() + static_cast<ptrdiff_t>(std::min(start, page.size())));
  const uint64_t first_element = std::max(start, fields);
  const uint64_t elements = end > first_element ? end - first_element : 0;
  if (elements != 0) {
    const AskParts question{parent.object, true, first_element - fields, std::min(elements, most_elements)};
    std::ranges::move(engine_.ask(question), std::back_inserter(page));
  }

  Json all = Json::array();
  for (const ValueView& value : page) {
    Json& shown = all.emplace_back(describe(value, parent.frame, "value"));
    shown["name"] = value.name;
    shown["presentationHint"]["attributes"] = Json::array({"readOnly"});
    if (!value.expression.empty()) shown["evaluateName"] = value.expression;
    parent.expressions.emplace(value.name, value.expression);
  }
  if (elements > most_elements) {
    all.push_back({{"name", "..."}, {"value", format("{} more", elements - most_elements)}, {"variablesReference", 0}});
  }
  return {{"variables", std::move(all)}};
}

Json Variables::evaluate(FrameId frame, const std::string& expression) {
  return describe(engine_.ask(AskValue{frame, expression}).value, frame, "result");
}

Variables::Named Variables::child(int64_t reference, const std::string& name) {
  const Parent& parent = parents_.at(reference);
  if (const auto shown = parent.expressions.find(name); shown != parent.expressions.end()) {
    return {parent.frame, shown->second};
  }
  for (const ValueView& each : named_children(parent)) {
    if (each.name == name) return {parent.frame, each.expression};
  }
  throw BadCommand(format("there is no variable `{}` there.", printable(name)));
}

}  // namespace vm::debugger::dap

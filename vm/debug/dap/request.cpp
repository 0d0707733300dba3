#include "debug/dap/request.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

// The library parses without recursion, but would overflow the stack in copying a deep value.
constexpr int deepest_nesting = 64;

bool nests_deeper(const Json& value, int levels) {
  if (!value.is_structured()) return false;
  return levels == 0 ||
         std::any_of(value.begin(), value.end(), [&](const Json& part) { return nests_deeper(part, levels - 1); });
}

}  // namespace

const Json* Arguments::find(const std::string& name) const {
  const auto found = object_.find(name);
  return found == object_.end() || found->is_null() ? nullptr : &*found;
}

const Json& Arguments::require(const std::string& name) const {
  if (const Json* value = find(name)) return *value;
  throw BadCommand(format("`{}{}` is missing.", prefix_, name));
}

void Arguments::refuse(const std::string& name, const char* expected) const {
  throw BadCommand(format("`{}{}` must be {}.", prefix_, printable(name), expected));
}

std::vector<std::string> Arguments::names() const {
  std::vector<std::string> all;
  for (const auto& member : object_.items()) all.push_back(member.key());
  return all;
}

bool Arguments::flag(const std::string& name, bool otherwise) const {
  const Json* value = find(name);
  if (value == nullptr) return otherwise;
  if (!value->is_boolean()) refuse(name, "true or false");
  return value->get<bool>();
}

int64_t Arguments::integer(const std::string& name, std::optional<int64_t> otherwise) const {
  if (otherwise && !has(name)) return *otherwise;
  const Json& value = require(name);
  if (!value.is_number_integer() || value.get<double>() < INT32_MIN || value.get<double>() > INT32_MAX) {
    refuse(name, "an integer of 32 bits");
  }
  return value.get<int64_t>();
}

uint32_t Arguments::natural(const std::string& name, std::optional<uint32_t> otherwise) const {
  const int64_t number = integer(name, otherwise);
  if (number < 0) refuse(name, "0 or more");
  return static_cast<uint32_t>(number);
}

// Most texts end up as a path or a word of a command line, which a zero would cut short.
std::string Arguments::checked_text(const Json& value, const std::string& name) const {
  if (!value.is_string()) refuse(name, "a string");
  std::string found = value.get<std::string>();
  if (found.find('\0') != std::string::npos) refuse(name, "free of the character U+0000");
  return found;
}

std::string Arguments::text(const std::string& name, const std::optional<std::string>& otherwise) const {
  return otherwise && !has(name) ? *otherwise : checked_text(require(name), name);
}

Arguments Arguments::object(const std::string& name) const {
  const Json& value = require(name);
  if (!value.is_object()) refuse(name, "an object");
  return Arguments(value, prefix_ + name + '.');
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
  std::vector<std::string> all;
  const Json* array = find(name);
  if (array == nullptr) return all;
  if (!array->is_array()) refuse(name, "an array of strings");
  for (const Json& each : *array) all.push_back(checked_text(each, format("{}[{}]", name, all.size())));
  return all;
}

std::vector<Arguments> Arguments::objects(const std::string& name) const {
  std::vector<Arguments> all;
  const Json* array = find(name);
  if (array == nullptr) return all;
  if (!array->is_array()) refuse(name, "an array of objects");
  for (const Json& each : *array) {
    const std::string element = format("{}[{}]", name, all.size());
    if (!each.is_object()) refuse(element, "an object");
    all.emplace_back(each, prefix_ + element + '.');
  }
  return all;
}

Request Request::parse(const std::string& body) {
  Request request;
  try {
    Json message = Json::parse(body);
    if (!message.is_object()) throw BadCommand("the message is not a JSON object.");
    const Arguments members(message);
    request.seq = members.integer("seq");
    request.command = members.text("command");
    if (members.text("type") != "request") throw BadCommand("`type` must be \"request\".");
    if (nests_deeper(message, deepest_nesting)) {
      throw BadCommand(format("the message is nested more than {} deep.", deepest_nesting));
    }
    if (members.has("arguments")) {
      // Lua has one kind of table, so a client in Lua may send an empty object as an empty array.
      if (message["arguments"] == Json::array()) return request;
      members.object("arguments");
      request.raw_arguments = std::move(message["arguments"]);
    }
  } catch (const Json::exception& error) {
    constexpr size_t longest_quote = 300;
    const std::string_view cause = error.what();
    request.fault = "the message is not JSON: " + printable(cause.substr(cause.find(' ') + 1, longest_quote));
  } catch (const BadCommand& error) {
    request.fault = error.what();
  }
  return request;
}

}  // namespace vm::debugger::dap

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "debug/protocol/json.hpp"

namespace vm::debugger::dap {

// The members of a JSON object, by the types that the schema gives them. A null counts as absent. Each function throws
// BadCommand, which names the member, if it has another type, or is absent and has no default.
class Arguments {
 public:
  // The object must outlive this. `prefix` leads the names of its members in messages.
  explicit Arguments(const Json& object, std::string prefix = {}) : object_(object), prefix_(std::move(prefix)) {}

  bool has(const std::string& name) const { return find(name) != nullptr; }
  std::vector<std::string> names() const;

  bool flag(const std::string& name, bool otherwise) const;
  // Within the protocol's 32 bits.
  int64_t integer(const std::string& name, std::optional<int64_t> otherwise = {}) const;
  uint32_t natural(const std::string& name, std::optional<uint32_t> otherwise = {}) const;
  std::string text(const std::string& name, const std::optional<std::string>& otherwise = {}) const;
  Arguments object(const std::string& name) const;
  // An absent array is empty.
  std::vector<std::string> texts(const std::string& name) const;
  std::vector<Arguments> objects(const std::string& name) const;

 private:
  const Json* find(const std::string& name) const;
  const Json& require(const std::string& name) const;
  std::string checked_text(const Json& value, const std::string& name) const;
  [[noreturn]] void refuse(const std::string& name, const char* expected) const;

  const Json& object_;
  std::string prefix_;
};

struct Request {
  // Never throws: what is wrong goes into `fault`.
  static Request parse(const std::string& body);

  bool is(const char* name) const { return fault.empty() && command == name; }
  Arguments arguments() const { return Arguments(raw_arguments); }

  int64_t seq = 0;  // 0 and an empty command, if the message does not give them.
  std::string command = {};
  Json raw_arguments = Json::object();
  std::string fault;  // Why this is no request that could be obeyed.
};

}  // namespace vm::debugger::dap

#include "debug/dap/hit_condition.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {

HitCondition HitCondition::parse(std::string text) {
  std::erase(text, ' ');
  if (text.empty()) return {};
  const size_t digits = std::min(text.find_first_not_of("=>%"), text.size());
  const std::string relation = text.substr(0, digits);
  const std::optional<uint64_t> number = whole_number(text.substr(digits));
  if (number && relation == ">") return {*number, 0};
  if (number && *number != 0) {
    if (relation.empty() || relation == ">=") return {*number - 1, 0};
    if (relation == "==" || relation == "=") return {*number - 1, INT64_MAX};
    if (relation == "%") return {*number - 1, *number - 1};
  }
  throw BadCommand(format("`{}` is no hit count. Write 5 or >=5, >5, ==5, or %5 for every fifth.", printable(text)));
}

}  // namespace vm::debugger::dap

#include "debug/engine/breakpoints.hpp"

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/expression.hpp"

namespace vm::debugger {
namespace {

void check_condition(const std::string& condition) {
  if (!condition.empty()) static_cast<void>(Expression(condition));
}

}  // namespace

Breakpoint& Breakpoints::add(Breakpoint added) {
  check_condition(added.condition);
  added.number = ++last_number_;
  return all_[last_number_] = std::move(added);
}

Breakpoint& Breakpoints::at(uint64_t number) {
  const auto found = number <= last_number_ ? all_.find(static_cast<uint32_t>(number)) : all_.end();
  if (found == all_.end()) throw BadCommand(format("there is no breakpoint {}. `breakpoints` lists them.", number));
  return found->second;
}

void Breakpoints::remove(uint64_t number) { all_.erase(uint32_t{at(number).number}); }

void Breakpoints::set_condition(uint64_t number, const std::string& condition) {
  Breakpoint& changed = at(number);
  check_condition(condition);
  changed.condition = condition;
}

}  // namespace vm::debugger

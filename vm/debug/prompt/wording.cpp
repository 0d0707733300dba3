#include "debug/prompt/wording.hpp"

#include "base/format.hpp"

namespace vm::debugger::prompt {
namespace {

std::string time_text(const Position& position) {
  if (position.is_step()) return format("step {}", position.steps + 1);
  if (position.is_in_scope) return format("after step {}", position.steps);
  const bool is_thrown = position.moment.phase != Moment::Phase::bytecode;
  return format("{}tick {} ({})", is_thrown ? "thrown at " : "", position.moment.tick,
                position.steps == 0 ? "before step 1" : format("after step {}", position.steps));
}

}  // namespace

std::string counted(uint64_t count, const char* noun) { return format("{} {}{}", count, noun, count == 1 ? "" : "s"); }

std::string whereabouts_text(const Whereabouts& where) {
  return format("{}{} in {}", time_text(where.position),
                where.names_thread ? format(", thread \"{}\",", where.thread_name) : "", where.frame);
}

std::string instruction_line(uint32_t bci, const std::string& instruction, bool is_current) {
  if (instruction.empty()) return "   (a native method)\n";
  return format("{} {:4}  {}\n", is_current ? "=>" : "  ", bci, instruction);
}

}  // namespace vm::debugger::prompt

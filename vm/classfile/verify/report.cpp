#include "classfile/verify/report.hpp"

#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"

namespace vm::verify {
namespace {

constexpr int instructions_before = 4;
constexpr int instructions_after = 2;
constexpr size_t longest_line = 400;

// A switch, a string or a list of locals can be very long. Cuts between characters.
std::string shortened(std::string line) {
  if (line.size() <= longest_line) return line;
  size_t end = longest_line;
  while ((line[end] & 0xc0) == 0x80) end--;
  return line.replace(end, std::string::npos, "...");
}

std::string listing(const MethodState& state, uint32_t fault) {
  uint32_t bci = fault;
  for (int left = instructions_before; left > 0 && bci > 0;) left -= state.starts_instruction(--bci) ? 1 : 0;
  std::string text;
  for (int left = instructions_after; left > 0; bci = state.code.at(bci).next_bci()) {
    if (!state.starts_instruction(bci)) {
      if (bci == fault) text += vm::format("  > {:5}  ({:#04x})\n", bci, state.code.bytes[bci]);
      break;
    }
    text += vm::format("  {} {:5}  {}\n", bci == fault ? '>' : ' ', bci,
                       shortened(instruction_text(state.file, state.code.at(bci))));
    if (bci > fault) left--;
  }
  return text;
}

std::string list_text(const std::string& items) { return items.empty() ? "(none)" : shortened(items.substr(2)); }

std::string locals_text(SharedSlots<VerificationType> locals) {
  locals.charge_to(nullptr);
  std::string items;
  locals.for_each([&](uint32_t index, VerificationType type) {
    if (items.size() <= 2 * longest_line) items += vm::format(", {}: {}", index, type.text());
  });
  return list_text(items);
}

std::string stack_text(const std::vector<VerificationType>& stack) {
  std::string items;
  for (size_t i = 0; i < stack.size() && items.size() <= 2 * longest_line; i += stack[i].slots()) {
    items += ", " + stack[i].text();
  }
  return list_text(items);
}

}  // namespace

std::string frame_text(std::string_view title, const FrameTypes& frame) {
  return vm::format("  {}:\n    locals  {}\n    stack   {}\n", title, locals_text(frame.locals),
                    stack_text(frame.stack));
}

std::string report(const MethodState& state, const Rejection& rejection) {
  std::string text = escaped(vm::format("{}.{}{}", with_dots(state.file.name.view()), state.method.name.view(),
                                        state.method.descriptor.view()));
  if (state.bci) {
    text += vm::format(" at bci {}", *state.bci);
    const int line = line_number_at(state.file.pool, state.code, *state.bci);
    if (line >= 0) text += vm::format(" (line {})", line);
  }
  text += vm::format(": {}\n", rejection.problem);
  if (state.bci) text += listing(state, *state.bci);
  if (state.frame_is_known) text += frame_text("The types here", state.frame);
  text += rejection.details;
  text.pop_back();
  return text;
}

}  // namespace vm::verify

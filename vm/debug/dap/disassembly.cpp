#include "debug/dap/disassembly.hpp"

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

constexpr int stretch_bits = 32;
constexpr uint32_t most_rows = 100'000;

std::string address_text(uint64_t address) { return format("0x{:010x}", address); }

// An editor sorts rows by address and pages from them, so each byte around the bytecode counts as one instruction.
class PaddedCode {
 public:
  explicit PaddedCode(const std::vector<InstructionView>& instructions)
      : instructions_(instructions),
        end_(instructions.back().bci + std::ranges::count(instructions.back().bytes, ' ') + 1) {}

  int64_t row_at(int64_t bci) const {
    if (bci < 0) return bci;
    if (bci >= end_) return std::ssize(instructions_) + bci - end_;
    return std::ranges::upper_bound(instructions_, bci, {}, &InstructionView::bci) - instructions_.begin() - 1;
  }

  int64_t bci_of(int64_t row) const {
    return is_real(row) ? instructions_[row].bci : row < 0 ? row : end_ + row - std::ssize(instructions_);
  }

  bool is_real(int64_t row) const { return row >= 0 && row < std::ssize(instructions_); }

 private:
  const std::vector<InstructionView>& instructions_;
  int64_t end_;
};

}  // namespace

std::string Disassembly::address_of(const FrameView& frame) {
  auto known = std::ranges::find(listings_, frame.method, &Listing::method);
  if (known == listings_.end()) {
    const uint64_t middle = (2 * (listings_.size() + 1) + 1) << (stretch_bits - 1);
    known = listings_.insert(known, {frame.method, frame.name, frame.is_from_jdk, middle});
  }
  return address_text(known->start + frame.bci);
}

std::pair<const Disassembly::Listing&, int64_t> Disassembly::find(const std::string& address) {
  const bool is_hex = address.starts_with("0x");
  const char* end = address.data() + address.size();
  uint64_t number = 0;
  const bool is_number = std::from_chars(address.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10).ptr == end;
  const uint64_t index = (number >> stretch_bits) - 1;
  if (!is_number || index >= listings_.size()) {
    throw BadCommand(format("`{}` is not an address in a method that a stack trace has shown.", printable(address)));
  }
  Listing& listing = listings_[index];
  if (listing.instructions.empty()) listing.instructions = engine_.ask(AskInstructions{listing.method});
  if (listing.instructions.empty()) throw BadCommand(format("{} has no bytecode.", listing.name));
  return {listing, static_cast<int64_t>(number - listing.start)};
}

Disassembly::Instruction Disassembly::instruction_at(const std::string& address, int64_t offset) {
  const auto [listing, distance] = find(address);
  const int64_t bci = distance + offset;
  if (std::ranges::count(listing.instructions, bci, &InstructionView::bci) == 0) {
    throw BadCommand(format("no instruction of {} begins at bci {}.", listing.name, bci));
  }
  return {listing.method, static_cast<uint32_t>(bci)};
}

Json Disassembly::rows(const Arguments& arguments) {
  const uint32_t count = arguments.natural("instructionCount");
  if (count > most_rows) throw BadCommand(format("`instructionCount` must be at most {}.", most_rows));
  const auto [listing, distance] = find(arguments.text("memoryReference"));
  const PaddedCode code(listing.instructions);
  const int64_t first =
      code.row_at(distance + arguments.integer("offset", 0)) + arguments.integer("instructionOffset", 0);

  Json all = Json::array();
  for (int64_t row = first; row < first + count; row++) {
    Json shown = {{"address", address_text(listing.start + code.bci_of(row))}};
    if (code.is_real(row)) {
      const InstructionView& instruction = listing.instructions[row];
      shown["instruction"] = format("{}: {}", instruction.bci, instruction.text);
      shown["instructionBytes"] = instruction.bytes;
      shown["symbol"] = listing.name;
      if (Json place = sources_.place_of(instruction.source, listing.is_from_jdk); !place.empty()) {
        shown["location"] = place["source"];
        shown["line"] = place["line"];
      }
    } else {
      shown["instruction"] = "";
      shown["presentationHint"] = "invalid";
    }
    all.push_back(std::move(shown));
  }
  return {{"instructions", std::move(all)}};
}

}  // namespace vm::debugger::dap

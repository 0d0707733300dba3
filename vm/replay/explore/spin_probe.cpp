#include "replay/explore/spin_probe.hpp"

#include <chrono>

#include "base/digest.hpp"
#include "interp/stream.hpp"
#include "runtime/thread.hpp"

namespace vm::explore {
namespace {

constexpr size_t shortest_probe = 512;

uint64_t state_of_top_frame() {
  const FrameAnchor anchor = Thread::current().anchor;
  const size_t size = frame_slots_of(Stream::holding(anchor.position).method().code());
  return checksum_of(bytes_of(std::span<const Slot>(anchor.frame, size))) + anchor.position;
}

}  // namespace

SpinProbe::SpinProbe(uint64_t number) : length_(shortest_probe + number * 7 % 101) { states_.reserve(length_); }

std::optional<SpinProbe::Verdict> SpinProbe::look(TimePoint now) {
  if (states_.empty()) start_ = now;
  states_.push_back(state_of_top_frame());
  if (states_.size() < length_) return std::nullopt;
  // A tick takes a nanosecond, and a reading of the clock a hundred.
  constexpr std::chrono::nanoseconds few_readings{250};
  if (now - start_ > std::chrono::nanoseconds(length_) + few_readings) return Verdict::watches_clock;
  // The first round may still find values from before the loop in the frame.
  const std::span<const uint64_t> settled = std::span(states_).subspan(length_ / 4);
  return shortest_period(settled) <= settled.size() / 2 ? Verdict::spins : Verdict::works;
}

// By the failure function of Knuth, Morris and Pratt.
size_t shortest_period(std::span<const uint64_t> values) {
  std::vector<size_t> borders(values.size());
  for (size_t i = 1; i < values.size(); i++) {
    size_t border = borders[i - 1];
    while (border != 0 && values[i] != values[border]) border = borders[border - 1];
    borders[i] = border + (values[i] == values[border] ? 1 : 0);
  }
  return values.empty() ? 0 : values.size() - borders.back();
}

}  // namespace vm::explore

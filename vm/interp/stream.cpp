#include "interp/stream.hpp"

#include <algorithm>

#include "interp/interpreter.hpp"

namespace vm {
namespace {

// One spare word, since a call at the very end would return to there.
size_t allocation_size(size_t word_count) {
  return align_up((word_count + 1) * sizeof(uint32_t), StreamIndex::granule);
}

}  // namespace

Stream::Stream(Method& method, size_t word_count)
    : method_(method), words_(static_cast<uint32_t*>(allocate_low(allocation_size(word_count))), word_count) {
  Interpreter::get().streams.add(*this, address_of(0), allocation_size(word_count));
}

Stream::~Stream() { free_low(words_.data(), allocation_size(words_.size())); }

Stream& Stream::holding(LowAddress position) { return Interpreter::get().streams.holding(position); }

const Site& Stream::site_at(LowAddress position, FrameState state) const {
  const std::vector<Site>& table = state == FrameState::label ? labels : sites;
  const uint32_t word = (position - address_of(0)) / sizeof(uint32_t) - (state == FrameState::calling ? 1 : 0);
  return *std::prev(
      std::partition_point(table.begin(), table.end(), [&](const Site& site) { return site.word <= word; }));
}

std::optional<LowAddress> Stream::label_address(Place place) const {
  const auto found =
      std::partition_point(labels.begin(), labels.end(), [&](const Site& label) { return label.place < place; });
  if (found == labels.end() || found->place != place) return {};
  return address_of(found->word);
}

uint32_t Stream::bytecodes_ahead(LowAddress position, FrameState state) const {
  if (position < address_of(labels.front().word)) return 0;
  const Place place = site_at(position, state).place;
  const auto next = std::ranges::upper_bound(labels, place, {}, &Site::place);
  const uint32_t end = next != labels.end() && next->place.copy == place.copy ? next->place.bci : UINT32_MAX;
  const Code& code = method_.code();
  uint32_t count = 0;
  for (Instruction last = code.at(place.bci); !last.info().ends_block() && last.next_bci() != end; count++)
    last = code.at(last.next_bci());
  return count;
}

void StreamIndex::add(const Stream& stream, LowAddress start, size_t size) {
  for (size_t offset = 0; offset < size; offset += granule) owner_of(start + offset) = low_address(&stream);
}

}  // namespace vm

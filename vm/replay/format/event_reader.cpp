#include "replay/format/event_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/memory/memory.hpp"

namespace vm::replay {

EventReader::EventReader(OpenFile file) : chunks_(std::move(file)) {
  Event first;
  if (!read_whole(first)) throw BadRecording("it is cut short before the run begins");
  if (first.kind != EventKind::header) Decoder::reject();
  header_ = RunHeader::of(first.fields());
}

bool EventReader::fill(size_t size) {
  if (bytes_.size() - used_ >= size) return true;
  bytes_.erase(0, std::exchange(used_, 0));
  while (bytes_.size() < size) {
    if (!chunks_.read(bytes_)) return false;
  }
  return true;
}

// Reads no further than it must, so that damage in a later chunk costs none of this one's events.
bool EventReader::read_whole(Event& event) {
  constexpr size_t numbers_in_head = 3;
  constexpr size_t longest_head = 21;
  constexpr size_t largest_payload = 4 * gigabyte + megabyte;  // The longest string, in UTF-16.
  size_t head_size = 0;
  for (size_t numbers = 0; numbers < numbers_in_head && head_size < longest_head; head_size++) {
    if (!fill(head_size + 1)) return false;
    numbers += static_cast<uint8_t>(bytes_[used_ + head_size]) < 0x80 ? 1 : 0;
  }
  Decoder head(std::string_view(bytes_).substr(used_, head_size));
  event.kind = head.choice(last_event_kind);
  event.ticks = ticks_ + head.signed_number();
  const size_t size = head.number_up_to(largest_payload);
  if (!fill(head_size + size)) return false;
  event.payload.assign(bytes_, used_ + head_size, size);
  used_ += head_size + size;
  if (event.kind == EventKind::end) Ending::of(event);
  ticks_ = event.kind == EventKind::turn ? TurnEvent::of(event).ticks : event.ticks;
  return true;
}

bool EventReader::read(Event& event) {
  Ending ending;
  try {
    if (read_whole(event)) return true;
  } catch (const BadRecording& fault) {
    ending = {.cause = Ending::Cause::damage, .detail = fault.what()};
  }
  event = {EventKind::end, ticks_, std::string(ending.encoded().bytes())};
  return ending.cause == Ending::Cause::damage;
}

}  // namespace vm::replay

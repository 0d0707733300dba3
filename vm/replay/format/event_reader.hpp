#pragma once

#include <cstdint>
#include <string>

#include "replay/format/chunks.hpp"
#include "replay/format/events.hpp"
#include "replay/format/run_header.hpp"

namespace vm::replay {

// Reads a recording from its start to its end, in memory that depends only on the largest event.
class EventReader {
 public:
  // Throws BadRecording if not even the header is there.
  explicit EventReader(OpenFile file);

  const RunHeader& header() const { return header_; }
  // The last is an `end`, which this makes up where the file is cut or damaged. The scheduler's events are well-formed.
  // False if it was cut.
  bool read(Event& event);
  const OpenFile& file() const { return chunks_.file(); }
  uint64_t bytes_read() const { return chunks_.offset(); }

 private:
  bool fill(size_t size);
  bool read_whole(Event& event);

  ChunkReader chunks_;
  std::string bytes_;
  size_t used_ = 0;
  uint64_t ticks_ = 0;
  RunHeader header_;
};

// What comes before an event's payload. `earlier_ticks` are those of the last event, or of the turn that it began.
inline void encode_event_head(Encoder& to, EventKind kind, uint64_t earlier_ticks, uint64_t ticks, size_t size) {
  to.choice(kind).signed_number(static_cast<int64_t>(ticks - earlier_ticks)).number(size);
}

}  // namespace vm::replay

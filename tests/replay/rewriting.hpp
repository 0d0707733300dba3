#pragma once

#include <fcntl.h>

#include <string>
#include <vector>

#include "replay/format/event_reader.hpp"

namespace vm::test {

// A recording in memory, to be changed and written again with right checksums.
struct WholeRecording {
  static WholeRecording read(const std::string& path) {
    replay::EventReader reader{OpenFile(open(path.c_str(), O_RDONLY | O_CLOEXEC))};
    WholeRecording whole{reader.header(), {}};
    do {
      reader.read(whole.events.emplace_back());
    } while (whole.events.back().kind != replay::EventKind::end);
    return whole;
  }

  // A chunk ends after every so many events.
  void write(const std::string& path, size_t events_in_chunk = 1000) const {
    replay::ChunkWriter writer{OpenFile(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600))};
    replay::Encoder bytes;
    const replay::Encoder fields = header.encoded();
    replay::encode_event_head(bytes, replay::EventKind::header, 0, 0, fields.bytes().size());
    bytes.rest(fields.bytes());
    uint64_t ticks = 0;
    for (size_t i = 0; i < events.size(); i++) {
      if (i % events_in_chunk == 0) {
        writer.write(bytes.bytes());
        bytes.clear();
      }
      const replay::Event& event = events[i];
      replay::encode_event_head(bytes, event.kind, ticks, event.ticks, event.payload.size());
      bytes.rest(event.payload);
      ticks = event.kind == replay::EventKind::turn ? replay::TurnEvent::of(event).ticks : event.ticks;
    }
    writer.write(bytes.bytes());
  }

  replay::RunHeader header;
  std::vector<replay::Event> events;
};

}  // namespace vm::test

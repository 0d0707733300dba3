#include "replay/format/summary.hpp"

#include <algorithm>

namespace vm::replay {

Summary Summary::of(EventReader& reader) {
  Summary summary;
  TurnEvent turn;
  Event event;
  do {
    reader.read(event);
    summary.bytecodes += event.ticks - turn.ticks;
    turn.ticks = event.ticks;
    summary.native_calls += event.kind == EventKind::call ? 1 : 0;
    if (event.kind != EventKind::turn) continue;
    const uint64_t earlier = turn.thread;
    turn = TurnEvent::of(event);
    summary.threads = std::max(summary.threads, turn.thread);
    summary.switches += earlier != 0 && earlier != turn.thread ? 1 : 0;
  } while (event.kind != EventKind::end);
  summary.ending = Ending::of(event);
  return summary;
}

}  // namespace vm::replay

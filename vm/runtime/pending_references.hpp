#pragma once

namespace vm {

// Blocks until has_pending_references().
void wait_for_pending_references();
// Wakes the thread that does, if there is cause.
void announce_pending_references();

}  // namespace vm

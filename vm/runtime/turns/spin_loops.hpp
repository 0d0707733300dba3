#pragma once

namespace vm {

// Whether the current thread is in a short loop that only reads, and so waits for another thread to write. It depends
// on nothing but the frames' bytecode. A wrong answer costs only time.
bool is_in_spin_loop();

}  // namespace vm

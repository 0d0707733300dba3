#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace vm {

// The named entry points of a blob, as offsets into its instructions.
class CodeOffsets {
 public:
  enum class Entry {
    entry,              // Of a compiled method, for the interpreter: the arguments are in the Java frame.
    verified_entry,     // For compiled code: the arguments are in registers. It is patched when the code is retired.
    frame_complete,     // The end of the prologue. A stack walk from a signal needs it.
    osr_entry,          // For a frame that moves from the interpreter in a loop.
    exception_handler,  // Takes the pending exception to a handler of this frame.
    deopt_handler,      // Where a callee returns to once this frame is to be deoptimised.
    unwind_handler,     // Pops the frame, and passes the pending exception to its caller.
  };

  void set(Entry entry, size_t offset) { offsets_[static_cast<size_t>(entry)] = static_cast<uint32_t>(offset); }
  std::optional<uint32_t> get(Entry entry) const { return offsets_[static_cast<size_t>(entry)]; }

 private:
  std::array<std::optional<uint32_t>, static_cast<size_t>(Entry::unwind_handler) + 1> offsets_;
};

}  // namespace vm

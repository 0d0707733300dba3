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
    entry,
    verified_entry,
    frame_complete,
    osr_entry,
    exception_handler,
    deopt_handler,
    unwind_handler
  };

  void set(Entry entry, size_t offset) { offsets_[static_cast<size_t>(entry)] = static_cast<uint32_t>(offset); }
  std::optional<uint32_t> get(Entry entry) const { return offsets_[static_cast<size_t>(entry)]; }

 private:
  std::array<std::optional<uint32_t>, static_cast<size_t>(Entry::unwind_handler) + 1> offsets_;
};

}  // namespace vm

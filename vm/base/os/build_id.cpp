#include "base/os/build_id.hpp"

#include <link.h>

#include <cstring>

#include "base/memory/memory.hpp"

// The linker defines it, at the start of whatever it makes.
extern "C" const ElfW(Ehdr) __ehdr_start;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace vm {

std::span<const uint8_t> build_id() {
  const auto* start = reinterpret_cast<const uint8_t*>(&__ehdr_start);
  const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(start + __ehdr_start.e_phoff);
  for (const ElfW(Phdr) & segment : std::span(segments, __ehdr_start.e_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    for (const uint8_t *next = start + segment.p_vaddr, *end = next + segment.p_memsz; next < end;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(next);
      const uint8_t* body = next + align_up(sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID && std::memcmp(&note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
        return {body, note.n_descsz};
      next = body + align_up(note.n_descsz, segment.p_align);
    }
  }
  return {};
}

}  // namespace vm

#include "codegen/double_mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace vm {
namespace {

// These two return MAP_FAILED if they cannot.

// This needs no descriptor, and is not subject to `ulimit -f`. But emulators lack mremap's way of making a second view,
// which is an old size of 0.
void* map_anonymous_twice(std::span<uint8_t> pages) {
  constexpr int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if (mmap(pages.data(), pages.size(), PROT_READ | PROT_EXEC, flags, -1, 0) == MAP_FAILED) return MAP_FAILED;
  void* view = mremap(pages.data(), 0, pages.size(), MREMAP_MAYMOVE);
  if (view == MAP_FAILED || mprotect(view, pages.size(), PROT_READ | PROT_WRITE) == 0) return view;
  munmap(view, pages.size());
  return MAP_FAILED;
}

void* map_file_twice(std::span<uint8_t> pages) {
  const int file = memfd_create("codelet-vm code", MFD_CLOEXEC);
  if (file < 0) return MAP_FAILED;
  const bool is_mapped =
      ftruncate(file, static_cast<off_t>(pages.size())) == 0 &&
      mmap(pages.data(), pages.size(), PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
  void* view = is_mapped ? mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return view;
}

}  // namespace

uint8_t* map_twice(std::span<uint8_t> pages) {
  void* view = map_anonymous_twice(pages);
  if (view == MAP_FAILED) view = map_file_twice(pages);
  return view == MAP_FAILED ? nullptr : static_cast<uint8_t*>(view);
}

}  // namespace vm

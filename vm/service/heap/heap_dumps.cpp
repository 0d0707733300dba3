#include "service/heap/heap_dumps.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "jdk/class_library.hpp"
#include "jdk/management/flags.hpp"
#include "object/known_releases.hpp"
#include "service/heap/heap_dump.hpp"

namespace vm {
namespace {

std::string chosen_dump_path(const HeapDumpOptions& chosen) {
  const std::filesystem::path path =
      known::heap_dump_path_takes_process_id ? expand_process_id(chosen.path) : chosen.path;
  if (std::error_code ignored; !path.empty() && !is_directory(path, ignored)) return path;
  return path / format("java_pid{}.hprof{}", getpid(), chosen.gzip_level != 0 ? ".gz" : "");
}

}  // namespace

void HeapDumps::dump(const char* message, FILE* output) {
  // During the boot the classes that a dump needs may be missing, and there is no room to load them.
  if (!ClassLibrary::get().is_running) return;
  const auto say = [output](const std::string& line) {
    std::fputs(line.c_str(), output);
    std::fflush(output);
  };
  const HeapDumpOptions chosen = heap_dump_options();
  say(format("java.lang.OutOfMemoryError: {}\n", message));
  // The allocation has just collected all that it could.
  dump_heap_aloud({.path = chosen_dump_path(chosen),
                   .live_only = false,
                   .gzip_level = chosen.gzip_level,
                   .is_for_out_of_memory = true},
                  say);
}

}  // namespace vm

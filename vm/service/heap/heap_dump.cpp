#include "service/heap/heap_dump.hpp"

#include <chrono>
#include <stdexcept>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "service/heap/dump_file.hpp"
#include "service/heap/heap_walk.hpp"
#include "service/heap/hprof_writer.hpp"

namespace vm {
namespace {

// Opening a named pipe waits for its reader.
DumpFile create_dump_file(const HeapDumpRequest& request) {
  const SafeRegion safe;
  return {request.path, request.overwrites, request.gzip_level};
}

}  // namespace

uint64_t dump_heap(const HeapDumpRequest& request) {
  DumpFile file = create_dump_file(request);
  write_hprof(file, request.live_only, request.is_for_out_of_memory);
  return file.keep();
}

void dump_heap_aloud(const HeapDumpRequest& request, const std::function<void(const std::string&)>& say) {
  const std::string path = printable(request.path);
  say(format("Dumping heap to {} ...\n", path));
  const auto start = std::chrono::steady_clock::now();
  try {
    const uint64_t size = dump_heap(request);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    say(format("Heap dump file created [{} bytes in {:.3f} secs]\n", size, time.count()));
  } catch (const std::runtime_error& error) {
    say(format("Unable to create {}: {}\n", path, error.what()));
  }
}

}  // namespace vm

// Reads a recording to its end: once as it is, and once as the stream inside a file whose checksums are right.
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <string_view>

#include "replay/format/summary.hpp"

namespace vm::test {
namespace {

void read_recording(const std::function<void(OpenFile)>& fill) {
  OpenFile file(memfd_create("recording", MFD_CLOEXEC));
  fill(OpenFile(dup(file.descriptor())));
  lseek(file.descriptor(), 0, SEEK_SET);
  try {
    replay::EventReader reader(std::move(file));
    Options options;
    reader.header().apply_to(options);
    reader.header().jdk.name();
    replay::Summary::of(reader).ending.description();
  } catch (const replay::BadRecording&) {
    // The right answer to most inputs.
  }
}

}  // namespace
}  // namespace vm::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  vm::test::read_recording([&](const vm::OpenFile& file) { file.write_at(0, {data, size}); });
  vm::test::read_recording([&](vm::OpenFile file) {
    vm::replay::ChunkWriter(std::move(file)).write(vm::replay::text_of({data, size}));
  });
  return 0;
}

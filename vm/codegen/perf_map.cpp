#include "codegen/perf_map.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>
#include <stdexcept>

#include "base/format.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

void write_perf_map() {
  const std::string path = format("/tmp/perf-{}.map", getpid());
  std::ofstream file(path);
  for (const StubCode* stub : all_stubs()) {
    file << format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(stub->code.data()), stub->code.size(), stub->name());
  }
  if (!file.flush()) {
    throw std::runtime_error(
        format("cannot write {}: {}.\n    Make /tmp writable, or leave out --perf-map.", path, std::strerror(errno)));
  }
}

}  // namespace vm

#include "codegen/perf_map.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "base/format.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

void write_perf_map() {
  const std::string path = format("/tmp/perf-{}.map", getpid());
  std::string text;
  for (const StubCode* stub : all_stubs()) {
    text += format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(stub->code.data()), stub->code.size(), stub->name());
  }
  // Anyone can guess the name, so the file is made anew and never through a link.
  unlink(path.c_str());
  FILE* file = std::fopen(path.c_str(), "wx");
  const bool is_written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
  if (file == nullptr || std::fclose(file) != 0 || !is_written) {
    throw std::runtime_error(
        format("cannot write {}: {}.\n    Make /tmp writable, or leave out --perf-map.", path, std::strerror(errno)));
  }
}

}  // namespace vm

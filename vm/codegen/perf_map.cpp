#include "codegen/perf_map.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "base/format.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {
namespace {

FILE* perf_map_file = nullptr;

std::string perf_map_line(std::span<const uint8_t> code, std::string_view name) {
  return format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.data()), code.size(), name);
}

bool append_to_perf_map(const std::string& text) {
  return std::fputs(text.c_str(), perf_map_file) >= 0 && std::fflush(perf_map_file) == 0;
}

}  // namespace

void add_to_perf_map(std::span<const uint8_t> code, std::string_view name) {
  append_to_perf_map(perf_map_line(code, name));
}

void write_perf_map() {
  const std::string path = format("/tmp/perf-{}.map", getpid());
  std::string text;
  for (const StubCode* stub : all_stubs()) text += perf_map_line(stub->code, stub->name());
  // Anyone can guess the name, so the file is made anew and never through a link.
  unlink(path.c_str());
  perf_map_file = std::fopen(path.c_str(), "wxe");
  if (perf_map_file == nullptr || !append_to_perf_map(text)) {
    throw std::runtime_error(
        format("cannot write {}: {}.\n    Make /tmp writable, or leave out --perf-map.", path, std::strerror(errno)));
  }
}

}  // namespace vm

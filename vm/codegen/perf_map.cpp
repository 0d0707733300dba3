#include "codegen/perf_map.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "base/format.hpp"

namespace vm {
namespace {

std::string perf_map_line(std::span<const uint8_t> code, std::string_view name) {
  return format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.data()), code.size(), name);
}

}  // namespace

PerfMap::PerfMap(std::span<const StubCode* const> stubs) {
  const std::string path = format("/tmp/perf-{}.map", getpid());
  std::string text;
  for (const StubCode* stub : stubs) text += perf_map_line(stub->code, stub->name());
  // Anyone can guess the name, so the file is made anew and never through a link.
  unlink(path.c_str());
  file_.reset(std::fopen(path.c_str(), "wxe"));
  if (file_ == nullptr || !append(text)) {
    throw std::runtime_error(
        format("cannot write {}: {}.\n    Make /tmp writable, or leave out --perf-map.", path, std::strerror(errno)));
  }
}

void PerfMap::add(std::span<const uint8_t> code, std::string_view name) { append(perf_map_line(code, name)); }

bool PerfMap::append(const std::string& text) {
  return std::fputs(text.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0;
}

}  // namespace vm

#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "codegen/stub_code_mark.hpp"

namespace vm {

// Names generated code in /tmp/perf-PID.map, where Linux perf looks.
class PerfMap {
 public:
  // Throws std::runtime_error if the file cannot be written.
  explicit PerfMap(std::span<const StubCode* const> stubs);

  void add(std::span<const uint8_t> code, std::string_view name);

 private:
  bool append(const std::string& text);

  std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, std::fclose};
};

}  // namespace vm

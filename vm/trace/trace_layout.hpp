#pragma once

#include <memory>
#include <string>

#include "interp/bytecode_tracer.hpp"
#include "trace/output_file.hpp"

namespace vm {

// A step, ready to be written. What is the same each time is made once, and borrowed.
struct TraceEntry {
  uint64_t number = 0;
  uint32_t thread = 0;
  const std::string* method = nullptr;
  const std::string* instruction = nullptr;
};

// One of the formats of docs/trace-formats.md.
class TraceLayout {
 public:
  virtual ~TraceLayout() = default;

  virtual std::string method_text(const Method& method) const = 0;
  virtual std::string instruction_text(const Method& method, uint32_t bci) const = 0;
  virtual void write(const TraceEntry& entry) = 0;
};

std::unique_ptr<TraceLayout> make_text_layout(OutputFile& file);
std::unique_ptr<TraceLayout> make_json_layout(OutputFile& file);

}  // namespace vm

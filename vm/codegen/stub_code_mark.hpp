#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace vm {

class CodeBuffer;

// Makes a name only when someone asks, since most runs never do. What it captures must last as long as the process.
using LazyName = std::function<std::string()>;

// A named piece of generated code: a stub or a codelet.
struct StubCode {
  const char* group;
  LazyName name;
  std::span<const uint8_t> code;
};

// Brackets the generation of one stub in a fixed CodeBuffer. On closing it registers the stub and flushes it.
class StubCodeMark {
 public:
  // `group`, and a `name` given as a pointer, are literals or last as long.
  StubCodeMark(CodeBuffer& buffer, const char* group, const char* name);
  StubCodeMark(CodeBuffer& buffer, const char* group, std::string name);
  StubCodeMark(CodeBuffer& buffer, const char* group, LazyName name);
  StubCodeMark(const StubCodeMark&) = delete;
  StubCodeMark& operator=(const StubCodeMark&) = delete;
  ~StubCodeMark();

  uint8_t* begin() const { return begin_; }

 private:
  CodeBuffer& buffer_;
  const char* group_;
  LazyName name_;
  uint8_t* begin_;
};

}  // namespace vm

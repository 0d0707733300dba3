#include "codegen/stub_code_mark.hpp"

#include <utility>

#include "codegen/code_buffer.hpp"
#include "codegen/code_cache.hpp"

namespace vm {

StubCodeMark::StubCodeMark(CodeBuffer& buffer, const char* group, const char* name)
    : StubCodeMark(buffer, group, LazyName([name] { return std::string(name); })) {}

StubCodeMark::StubCodeMark(CodeBuffer& buffer, const char* group, std::string name)
    : StubCodeMark(buffer, group, LazyName([name = std::move(name)] { return name; })) {}

StubCodeMark::StubCodeMark(CodeBuffer& buffer, const char* group, LazyName name)
    : buffer_(buffer), group_(group), name_(std::move(name)), begin_(buffer.here()) {}

StubCodeMark::~StubCodeMark() {
  const std::span<const uint8_t> code(begin_, buffer_.here());
  CodeCache& cache = CodeCache::get();
  cache.icache().invalidate_range(code.data(), code.size());
  cache.add_stub({group_, std::move(name_), code});
}

}  // namespace vm

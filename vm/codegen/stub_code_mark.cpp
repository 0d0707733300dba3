#include "codegen/stub_code_mark.hpp"

#include <deque>
#include <mutex>
#include <utility>

#include "base/immortal.hpp"
#include "codegen/abstract_icache.hpp"
#include "codegen/code_buffer.hpp"

namespace vm {
namespace {

struct StubRegistry {
  std::mutex mutex;
  std::deque<StubCode> stubs;
};

}  // namespace

StubCodeMark::StubCodeMark(CodeBuffer& buffer, const char* group, const char* name)
    : StubCodeMark(buffer, group, LazyName([name] { return std::string(name); })) {}

StubCodeMark::StubCodeMark(CodeBuffer& buffer, const char* group, std::string name)
    : StubCodeMark(buffer, group, LazyName([name = std::move(name)] { return name; })) {}

StubCodeMark::StubCodeMark(CodeBuffer& buffer, const char* group, LazyName name)
    : buffer_(buffer), group_(group), name_(std::move(name)), begin_(buffer.here()) {}

StubCodeMark::~StubCodeMark() {
  const std::span<const uint8_t> code(begin_, buffer_.here());
  icache().invalidate_range(code.data(), code.size());
  auto& registry = immortal<StubRegistry>();
  const std::lock_guard lock(registry.mutex);
  registry.stubs.push_back({group_, std::move(name_), code});
}

const StubCode* find_stub(const void* address) {
  auto& registry = immortal<StubRegistry>();
  const std::lock_guard lock(registry.mutex);
  for (const StubCode& stub : registry.stubs) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(stub.code.data());
    if (offset < stub.code.size()) return &stub;
  }
  return nullptr;
}

std::vector<const StubCode*> all_stubs() {
  auto& registry = immortal<StubRegistry>();
  const std::lock_guard lock(registry.mutex);
  std::vector<const StubCode*> stubs;
  for (const StubCode& stub : registry.stubs) stubs.push_back(&stub);
  return stubs;
}

}  // namespace vm

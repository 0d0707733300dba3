#include "codegen/code_blob.hpp"

#include <deque>
#include <mutex>
#include <utility>

#include "base/immortal.hpp"
#include "codegen/code_cache.hpp"

namespace vm {
namespace {

struct BlobRegistry {
  std::mutex mutex;
  std::deque<CodeBlob> blobs;
};

}  // namespace

const uint8_t* CodeBlob::entry(CodeOffsets::Entry which) const {
  const auto offset = offsets.get(which);
  return offset ? section(SectionKind::instructions).data() + *offset : nullptr;
}

bool CodeBlob::contains(const void* address) const {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(code.data()) < code.size();
}

const CodeBlob& register_code_blob(CodeBlob blob) {
  auto& registry = immortal<BlobRegistry>();
  const std::lock_guard lock(registry.mutex);
  return registry.blobs.emplace_back(std::move(blob));
}

const CodeBlob* find_code_blob(const void* address) {
  if (const CodeBlob* compiled = CodeCache::blob_at(address)) return compiled;
  auto& registry = immortal<BlobRegistry>();
  const std::lock_guard lock(registry.mutex);
  for (const CodeBlob& blob : registry.blobs) {
    if (blob.contains(address)) return &blob;
  }
  return nullptr;
}

}  // namespace vm

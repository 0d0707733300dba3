#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/part.hpp"
#include "codegen/abstract_icache.hpp"
#include "codegen/code_blob.hpp"
#include "codegen/code_heap.hpp"
#include "codegen/perf_map.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

// All generated code, and what is known about it. Compiled methods come and go in its heap. The rest is permanent.
class CodeCache : public Part<CodeCache> {
 public:
  // Has the ICache generate its flush stub, which is therefore the first code.
  CodeCache(std::unique_ptr<AbstractICache> icache, size_t heap_size);

  AbstractICache& icache() { return *icache_; }
  CodeHeap& heap() { return heap_; }

  // Replaces an aligned word of code in the heap. A thread that is running the code sees the old word or the new one.
  void patch_word(const uint8_t* address, uint32_t word);

  const CodeBlob& add_permanent(CodeBlob blob);
  // Permanent or in the heap. Null if there is none.
  const CodeBlob* find_blob(const void* address) const;

  void add_stub(StubCode stub);
  // The innermost stub that holds the address, or null.
  const StubCode* find_stub(const void* address) const;
  // In the order in which their marks closed.
  std::vector<const StubCode*> stubs() const;

  // Starts the perf map with the stubs so far, and later ones are added. Throws std::runtime_error if it cannot.
  void write_perf_map();
  // Does nothing unless there is a perf map.
  void add_to_perf_map(const CodeBlob& blob);

 private:
  std::unique_ptr<AbstractICache> icache_;
  CodeHeap heap_;
  mutable std::mutex mutex_;  // Guards the next two.
  std::deque<CodeBlob> permanent_;
  std::deque<StubCode> stubs_;
  std::optional<PerfMap> perf_map_;
};

}  // namespace vm

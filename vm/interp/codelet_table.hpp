#pragma once

#include <cstdint>
#include <vector>

#include "base/memory/low_memory.hpp"
#include "interp/dispatch_counts.hpp"
#include "interp/stubs.hpp"
#include "interp/template_table.hpp"

namespace vm {

// The interpreter's generated code: the stubs, and where each variant of each Template starts. It needs a CodeCache,
// and no other part of the VM.
class CodeletTable {
 public:
  struct Entry {
    LowAddress start = 0;
    LowAddress traced_start = 0;  // Of variant 0, which caches nothing: counts the step, then runs on into `start`.
    LowAddress slow_paths = 0;    // In the stubs section, if it has any.
  };

  // What is generated besides the plain codelets.
  struct Extras {
    bool folded;
    bool traced;
  };

  CodeletTable(const TemplateTable& templates, Extras extras, DispatchCounts& counts);

  // `start` is 0 if the variant was not generated.
  const Entry& entry(TemplateId id, uint32_t variant_number) const {
    return entries_[first_entry_[id.index()] + variant_number];
  }
  const StubAddresses& stubs() const { return stubs_; }

 private:
  std::vector<uint32_t> first_entry_;  // By TemplateId.
  std::vector<Entry> entries_;
  StubAddresses stubs_;
};

}  // namespace vm

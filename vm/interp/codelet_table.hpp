#pragma once

#include <array>
#include <vector>

#include "base/memory/low_memory.hpp"
#include "interp/stubs.hpp"
#include "interp/template_table.hpp"

namespace vm {

// Where each variant of each Template starts. Filled once, by initialize_interpreter().
class CodeletTable {
 public:
  struct Entry {
    LowAddress start = 0;
    LowAddress traced_start = 0;  // Of a plain codelet: counts the step, then runs on into `start`.
    LowAddress slow_paths = 0;    // In the stubs section, if it has any.
  };

  static const CodeletTable& get() { return *instance_; }
  static void generate(bool with_folded, bool with_tracing);

  const Template& row(TemplateId id) const { return templates_[id]; }
  // `start` is 0 if the variant was not generated.
  const Entry& entry(TemplateId id, uint32_t variant_number) const {
    return entries_[first_entry_[id.index()] + variant_number];
  }
  const StubAddresses& stubs() const { return stubs_; }

 private:
  static inline const CodeletTable* instance_ = nullptr;

  const TemplateTable& templates_ = TemplateTable::get();
  std::vector<uint32_t> first_entry_;
  std::vector<Entry> entries_;
  StubAddresses stubs_;
};

}  // namespace vm

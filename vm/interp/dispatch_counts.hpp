#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codegen/stub_code_mark.hpp"

namespace vm {

class MacroAssembler;
struct ThreadContext;

// Counts how often the stream leads to each codelet and stub. Off, it generates nothing. A product build has none.
class DispatchCounts {
 public:
  struct Row {
    std::string previous;  // Of a pair. Empty before a thread's first dispatch.
    std::string name;
    uint64_t count;
  };

  // Before initialize_interpreter().
  static void enable(bool with_pairs);
  static bool is_enabled();

  // At an entry that a stream can name. Changes t6 and t7, which hold nothing between two instructions.
  static void generate_hook(MacroAssembler& masm, LazyName name);
  // By a thread itself, before it runs a hook.
  static void admit(ThreadContext& thread, bool is_counted);

  // Over all threads, and without the rows that would be zero. Both have the same total.
  static std::vector<Row> by_codelet();
  static std::vector<Row> by_pair();
};

}  // namespace vm

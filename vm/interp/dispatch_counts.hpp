#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/build_kind.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {

class MacroAssembler;
struct Label;
struct ThreadContext;

// Counts how often the stream leads to each codelet and stub. Off, it generates nothing. A product build has none.
class DispatchCounts {
 public:
  struct Row {
    std::string previous;  // Of a pair. Empty before a thread's first dispatch.
    std::string name;
    uint64_t count;
  };

  enum class Detail { off, codelets, pairs };

  explicit DispatchCounts(Detail detail) : detail_(detail) {}

  bool is_on() const { return !is_product && detail_ != Detail::off; }
  bool counts_pairs() const { return is_on() && detail_ == Detail::pairs; }

  struct Table;
  // Each thread's table has room for this many, since hooks are generated while it runs.
  static constexpr size_t most_hooks = size_t{1} << 18;

  // Changes t6 and t7. `pair_counter` is a subroutine that passes those two to count_pair().
  void generate_hook(MacroAssembler& masm, LazyName name, Label pair_counter);
  static void count_pair(Table* table, uint32_t hook);
  // By a thread itself, before it runs a hook.
  void admit(ThreadContext& thread, bool is_counted);

  // Over all threads, and without the rows that would be zero. Both have the same total.
  std::vector<Row> codelet_rows();
  std::vector<Row> pair_rows();

 private:
  class Loan;
  // A table outlives its thread, and the next thread adds to it.
  struct TablePool {
    std::vector<Table*> all;
    std::vector<Table*> idle;
  };
  using Totals = std::map<std::pair<std::string, std::string>, uint64_t>;

  Table* make_table();
  static std::vector<Row> rows_of(const Totals& totals);

  Detail detail_;
  std::vector<LazyName> names_;  // By hook.
  std::mutex mutex_;             // Guards the names, the pools, and the growth of each table's pairs.
  TablePool counted_;
  TablePool ignored_;
};

}  // namespace vm

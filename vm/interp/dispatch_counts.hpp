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

  // At an entry that a stream can name. Changes t6 and t7, which hold nothing between two instructions.
  void generate_hook(MacroAssembler& masm, LazyName name);
  // By a thread itself, before it runs a hook.
  void admit(ThreadContext& thread, bool is_counted);

  // Over all threads, and without the rows that would be zero. Both have the same total.
  std::vector<Row> codelet_rows();
  std::vector<Row> pair_rows();

 private:
  struct Table;
  class Loan;
  // A table outlives its thread, and the next thread adds to it.
  struct TablePool {
    std::vector<Table*> all;
    std::vector<Table*> idle;
  };
  using Totals = std::map<std::pair<std::string, std::string>, uint64_t>;

  Table* make_table() const;
  void add_row(Totals& totals, Table& table, size_t row, const std::string& previous) const;
  static std::vector<Row> rows_of(const Totals& totals);

  Detail detail_;
  std::vector<LazyName> names_;  // By hook.
  std::mutex mutex_;             // Guards the pools.
  TablePool counted_;
  TablePool ignored_;
};

}  // namespace vm

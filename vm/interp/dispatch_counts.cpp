// Each thread counts in a table of its own, which is exact without an atomic add.
#include "interp/dispatch_counts.hpp"

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "base/build_kind.hpp"
#include "base/fatal.hpp"
#include "base/immortal.hpp"
#include "interp/stubs.hpp"

namespace vm {
namespace {

// Rows of counters follow this header, with a column for each hook. Row 0 has the totals. With pairs, each
// further row has what came after one hook, but for the first of them, which has what came after none.
struct Table {
  static constexpr size_t first_pair_row = 1;
  static constexpr size_t row_after(size_t hook) { return first_pair_row + 1 + hook; }

  uint64_t next_row;
  uint64_t row_size;  // In bytes. Hooks read it, since the first is generated before their number is known.

  // Other threads may still be running.
  uint64_t count(size_t row, size_t hook) {
    auto* counters = reinterpret_cast<uint64_t*>(reinterpret_cast<uint8_t*>(this + 1) + row * row_size);
    return std::atomic_ref(counters[hook]).load(std::memory_order_relaxed);
  }
};

// A table outlives its thread, and the next thread adds to it.
struct TablePool {
  std::vector<Table*> all;
  std::vector<Table*> idle;
};

struct Registry {
  bool is_enabled = false;
  bool with_pairs = false;
  std::vector<LazyName> names;
  std::mutex mutex;
  TablePool counted;
  TablePool ignored;
};

Registry& registry() { return immortal<Registry>(); }

// The rows of pairs are sparse, and calloc leaves the pages of a large block untouched.
Table* make_table() {
  const size_t hooks = registry().names.size();
  const size_t rows = registry().with_pairs ? Table::row_after(hooks) : 1;
  auto* table = static_cast<Table*>(std::calloc(1, sizeof(Table) + rows * hooks * sizeof(uint64_t)));
  guarantee(table != nullptr, "there is no memory for a thread's dispatch counts");
  table->row_size = hooks * sizeof(uint64_t);
  return table;
}

class Loan {
 public:
  explicit Loan(TablePool& pool) : pool_(pool) {
    const std::lock_guard lock(registry().mutex);
    if (pool.idle.empty()) pool.idle.push_back(pool.all.emplace_back(make_table()));
    table_ = pool.idle.back();
    pool.idle.pop_back();
    table_->next_row = Table::first_pair_row;
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    const std::lock_guard lock(registry().mutex);
    pool_.idle.push_back(table_);
  }

  Table* table() const { return table_; }

 private:
  TablePool& pool_;
  Table* table_;
};

void increment(MacroAssembler& masm, Address counter) {
  masm.load(BasicType::long_, Reg::t7, counter);
  masm.arithmetic(Arithmetic::add, BasicType::long_, Reg::t7, Reg::t7, 1);
  masm.store(BasicType::long_, counter, Reg::t7);
}

using Totals = std::map<std::pair<std::string, std::string>, uint64_t>;

void add_row(Totals& totals, Table& table, size_t row, const std::string& previous) {
  const std::vector<LazyName>& names = registry().names;
  for (size_t hook = 0; hook < names.size(); hook++) {
    if (const uint64_t count = table.count(row, hook)) totals[{previous, names[hook]()}] += count;
  }
}

std::vector<DispatchCounts::Row> rows_of(const Totals& totals) {
  std::vector<DispatchCounts::Row> rows;
  for (const auto& [names, count] : totals) rows.push_back({names.first, names.second, count});
  return rows;
}

}  // namespace

void DispatchCounts::enable(bool with_pairs) {
  registry().is_enabled = true;
  registry().with_pairs |= with_pairs;
}

bool DispatchCounts::is_enabled() { return !is_product && registry().is_enabled; }

void DispatchCounts::generate_hook(MacroAssembler& masm, LazyName name) {
  using enum Reg;
  using enum BasicType;
  const size_t hook = registry().names.size();
  registry().names.push_back(std::move(name));
  const Address counter = at(t6, sizeof(Table) + hook * sizeof(uint64_t));
  masm.load(long_, t6, in_thread(offsetof(ThreadContext, dispatch_counts)));
  increment(masm, counter);
  if (!registry().with_pairs) return;
  masm.load(long_, t7, at(t6, offsetof(Table, next_row)));
  masm.store(long_, at(t6, offsetof(Table, next_row)), static_cast<int32_t>(Table::row_after(hook)));
  masm.arithmetic(Arithmetic::mul, long_, t7, t7, at(t6, offsetof(Table, row_size)));
  masm.arithmetic(Arithmetic::add, long_, t6, t6, t7);
  increment(masm, counter);
}

void DispatchCounts::admit(ThreadContext& thread, bool is_counted) {
  if (is_counted) {
    thread_local const Loan loan(registry().counted);
    thread.dispatch_counts = loan.table();
  } else {
    thread_local const Loan loan(registry().ignored);
    thread.dispatch_counts = loan.table();
  }
}

std::vector<DispatchCounts::Row> DispatchCounts::by_codelet() {
  const std::lock_guard lock(registry().mutex);
  Totals totals;
  for (Table* table : registry().counted.all) add_row(totals, *table, 0, "");
  return rows_of(totals);
}

std::vector<DispatchCounts::Row> DispatchCounts::by_pair() {
  guarantee(registry().with_pairs, "pairs of dispatches were not counted");
  const std::lock_guard lock(registry().mutex);
  const std::vector<LazyName>& names = registry().names;
  Totals totals;
  for (Table* table : registry().counted.all) {
    add_row(totals, *table, Table::first_pair_row, "");
    for (size_t hook = 0; hook < names.size(); hook++) {
      if (table->count(0, hook) != 0) add_row(totals, *table, Table::row_after(hook), names[hook]());
    }
  }
  return rows_of(totals);
}

}  // namespace vm

// Each thread counts in a table of its own, which is exact without an atomic add.
#include "interp/dispatch_counts.hpp"

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "base/fatal.hpp"
#include "interp/addresses.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

void add_one_to(MacroAssembler& masm, Address counter) {
  masm.load(BasicType::long_, Reg::t7, counter);
  masm.arithmetic(Arithmetic::add, BasicType::long_, Reg::t7, Reg::t7, 1);
  masm.store(BasicType::long_, counter, Reg::t7);
}

}  // namespace

// Rows of counters follow this header, with a column for each hook. Row 0 has the totals. With pairs, row 1 counts a
// thread's first dispatch, and each further row counts the dispatches that came straight after one hook.
struct DispatchCounts::Table {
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

// The rows of pairs are sparse, and calloc leaves the pages of a large block untouched.
DispatchCounts::Table* DispatchCounts::make_table() const {
  const size_t hooks = names_.size();
  const size_t rows = detail_ == Detail::pairs ? Table::row_after(hooks) : 1;
  auto* table = static_cast<Table*>(std::calloc(1, sizeof(Table) + rows * hooks * sizeof(uint64_t)));
  guarantee(table != nullptr, "there is no memory for a thread's dispatch counts");
  table->row_size = hooks * sizeof(uint64_t);
  return table;
}

// A thread's use of a table.
class DispatchCounts::Loan {
 public:
  Loan(DispatchCounts& owner, TablePool& pool) : mutex_(owner.mutex_), pool_(pool) {
    const std::lock_guard lock(mutex_);
    if (pool.idle.empty()) pool.idle.push_back(pool.all.emplace_back(owner.make_table()));
    table_ = pool.idle.back();
    pool.idle.pop_back();
    table_->next_row = Table::first_pair_row;
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    const std::lock_guard lock(mutex_);
    pool_.idle.push_back(table_);
  }

  Table* table() const { return table_; }

 private:
  std::mutex& mutex_;
  TablePool& pool_;
  Table* table_;
};

void DispatchCounts::add_row(Totals& totals, Table& table, size_t row, const std::string& previous) const {
  for (size_t hook = 0; hook < names_.size(); hook++) {
    if (const uint64_t count = table.count(row, hook)) totals[{previous, names_[hook]()}] += count;
  }
}

std::vector<DispatchCounts::Row> DispatchCounts::rows_of(const Totals& totals) {
  std::vector<Row> rows;
  for (const auto& [names, count] : totals) rows.push_back({names.first, names.second, count});
  return rows;
}

void DispatchCounts::generate_hook(MacroAssembler& masm, LazyName name) {
  using enum Reg;
  using enum BasicType;
  const size_t hook = names_.size();
  names_.push_back(std::move(name));
  const Address counter = at(t6, sizeof(Table) + hook * sizeof(uint64_t));
  masm.load(long_, t6, in_thread(offsetof(ThreadContext, dispatch_counts)));
  add_one_to(masm, counter);
  if (detail_ != Detail::pairs) return;
  masm.load(long_, t7, at(t6, offsetof(Table, next_row)));
  masm.store(long_, at(t6, offsetof(Table, next_row)), static_cast<int32_t>(Table::row_after(hook)));
  masm.arithmetic(Arithmetic::mul, long_, t7, t7, at(t6, offsetof(Table, row_size)));
  masm.arithmetic(Arithmetic::add, long_, t6, t6, t7);
  add_one_to(masm, counter);
}

void DispatchCounts::admit(ThreadContext& thread, bool is_counted) {
  if (is_counted) {
    thread_local const Loan loan(*this, counted_);
    thread.dispatch_counts = loan.table();
  } else {
    thread_local const Loan loan(*this, ignored_);
    thread.dispatch_counts = loan.table();
  }
}

std::vector<DispatchCounts::Row> DispatchCounts::codelet_rows() {
  const std::lock_guard lock(mutex_);
  Totals totals;
  for (Table* table : counted_.all) add_row(totals, *table, 0, "");
  return rows_of(totals);
}

std::vector<DispatchCounts::Row> DispatchCounts::pair_rows() {
  guarantee(detail_ == Detail::pairs, "pairs of dispatches were not counted");
  const std::lock_guard lock(mutex_);
  Totals totals;
  for (Table* table : counted_.all) {
    add_row(totals, *table, Table::first_pair_row, "");
    for (size_t hook = 0; hook < names_.size(); hook++) {
      if (table->count(0, hook) != 0) add_row(totals, *table, Table::row_after(hook), names_[hook]());
    }
  }
  return rows_of(totals);
}

}  // namespace vm

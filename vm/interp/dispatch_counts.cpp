// Each thread counts in a table of its own, which is exact without an atomic add.
#include "interp/dispatch_counts.hpp"

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "interp/addresses.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

constexpr uint32_t no_hook = UINT32_MAX;

// Other threads may still be running.
uint64_t value_of(uint64_t& counter) { return std::atomic_ref(counter).load(std::memory_order_relaxed); }

}  // namespace

struct DispatchCounts::Table {
  uint64_t* counts;  // By hook.
  std::mutex* mutex;
  std::unordered_map<uint64_t, uint64_t>* pairs;  // The earlier hook is the key's high half.
  uint32_t previous;
};

// calloc leaves the pages of a large block untouched.
DispatchCounts::Table* DispatchCounts::make_table() {
  auto* counts = static_cast<uint64_t*>(std::calloc(most_hooks, sizeof(uint64_t)));
  guarantee(counts != nullptr, "there is no memory for a thread's dispatch counts");
  return new Table{counts, &mutex_, new std::unordered_map<uint64_t, uint64_t>(), no_hook};
}

// A thread's use of a table.
class DispatchCounts::Loan {
 public:
  Loan(DispatchCounts& owner, TablePool& pool) : mutex_(owner.mutex_), pool_(pool) {
    const std::lock_guard lock(mutex_);
    if (pool.idle.empty()) pool.idle.push_back(pool.all.emplace_back(owner.make_table()));
    table_ = pool.idle.back();
    pool.idle.pop_back();
    table_->previous = no_hook;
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

std::vector<DispatchCounts::Row> DispatchCounts::rows_of(const Totals& totals) {
  std::vector<Row> rows;
  for (const auto& [names, count] : totals) rows.push_back({names.first, names.second, count});
  return rows;
}

void DispatchCounts::generate_hook(MacroAssembler& masm, LazyName name, Label pair_counter) {
  using enum Reg;
  using enum BasicType;
  const std::lock_guard lock(mutex_);
  const size_t hook = names_.size();
  guarantee(hook < most_hooks, "there are too many codelets to count");
  names_.push_back(std::move(name));
  const Address table = in_thread(offsetof(ThreadContext, dispatch_counts));
  const Address counter = at(t6, hook * sizeof(uint64_t));
  masm.load(long_, t6, table);
  masm.load(long_, t6, at(t6, offsetof(Table, counts)));
  masm.load(long_, t7, counter);
  masm.arithmetic(Arithmetic::add, long_, t7, t7, 1);
  masm.store(long_, counter, t7);
  if (detail_ != Detail::pairs) return;
  masm.load(long_, t6, table);
  masm.move_constant(t7, hook);
  masm.call(pair_counter);
}

// Only this thread changes the map, so it can search without the lock.
void DispatchCounts::count_pair(Table* table, uint32_t hook) {
  const uint64_t key = uint64_t{std::exchange(table->previous, hook)} << 32 | hook;
  auto pair = table->pairs->find(key);
  if (pair == table->pairs->end()) {
    const UnfailingAllocation unfailing("while pairs of dispatches were counted");
    const std::lock_guard lock(*table->mutex);
    pair = table->pairs->emplace(key, 0).first;
  }
  std::atomic_ref(pair->second).store(pair->second + 1, std::memory_order_relaxed);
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
  for (Table* table : counted_.all) {
    for (size_t hook = 0; hook < names_.size(); hook++) {
      if (const uint64_t count = value_of(table->counts[hook])) totals[{"", names_[hook]()}] += count;
    }
  }
  return rows_of(totals);
}

std::vector<DispatchCounts::Row> DispatchCounts::pair_rows() {
  guarantee(detail_ == Detail::pairs, "pairs of dispatches were not counted");
  const std::lock_guard lock(mutex_);
  Totals totals;
  for (Table* table : counted_.all) {
    for (auto& [key, count] : *table->pairs) {
      const auto previous = static_cast<uint32_t>(key >> 32);
      totals[{previous == no_hook ? "" : names_[previous](), names_[static_cast<uint32_t>(key)]()}] += value_of(count);
    }
  }
  return rows_of(totals);
}

}  // namespace vm

#include "interp/costs/gates.hpp"

#include <mutex>
#include <utility>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "interp/interpreter.hpp"
#include "object/known_library.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/monitor_table.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/vm_events.hpp"

namespace vm::gates {
namespace {

constexpr const char* changing_gates = "while a gate opened or closed";

StepLedger& gate_ledger() { return Interpreter::get().ledger; }
StepAccount& own_account() { return StepAccount::of(Thread::current()); }

// The steps so far are counted by the gate as it was.
template <typename Change>
void change_gate(StepAccount& account, Change change) {
  const UnfailingAllocation unfailing(changing_gates);
  const std::lock_guard lock(gate_ledger().mutex);
  account.settle();
  change(account.gate);
  account.follow_gate();
}

void open_bill(Gate& gate, const Slot* frame) {
  gate.bill = std::make_shared<Bill>(Bill{gate.bill});
  if (gate.opener == nullptr) gate.opener = frame;
}

// Threads that run in parallel must stop to be settled. Of those that take turns, no other has steps to settle.
void close_bill(StepAccount& account, const Slot* outer_opener) {
  const bool is_shared = account.gate.bill->is_shared;
  const bool stops_others = is_shared && !options().schedule.takes_turns();
  const auto close = [&](Gate& gate) {
    gate.bill->is_open = false;
    gate.bill->items = nullptr;
    gate.opener = outer_opener;
    if (!is_shared) return gate.work_for(gate.bill, gate.hiring);
    for (StepAccount* other : gate_ledger().accounts) {
      if (stops_others) other->settle();
      other->gate.work_for(other->gate.bill, other->gate.hiring);
      if (stops_others && !other->is_counting()) other->follow_gate();
    }
  };
  if (!stops_others) return change_gate(account, close);
  stop_the_world([&] { change_gate(account, close); });
}

// Null unless the thread is counting. Needs the lock.
std::shared_ptr<Bill> bill_to_pass_on(const StepAccount& account) {
  if (!account.is_counting()) return nullptr;
  for (Bill* bill = account.gate.bill.get(); bill != nullptr; bill = bill->outer.get()) bill->is_shared = true;
  return account.gate.bill;
}

void hire(StepAccount& account, const std::shared_ptr<Bill>& bill, Hiring reason) {
  if (account.gate.opener != nullptr || account.gate.hiring > reason) return;
  if (account.gate.is_carriers && reason != Hiring::given_task) return;
  if (account.gate.bill != bill) account.first_uses.forget_misses();
  change_gate(account, [&](Gate& gate) { gate.work_for(bill, reason); });
}

void note_start(Thread& started) {
  const UnfailingAllocation unfailing(changing_gates);
  const StepAccount& account = own_account();
  const std::lock_guard lock(gate_ledger().mutex);
  gate_ledger().handed_work.starting[&started] = bill_to_pass_on(account);
}

// The other thread may be running already, so it takes the bill itself.
void note_waking(Thread& woken) {
  const StepAccount* waker = Thread::current().trace_data.find<StepAccount>();
  auto* account = woken.trace_data.find<StepAccount>();
  if (account == nullptr || waker == nullptr) return;
  const std::lock_guard lock(gate_ledger().mutex);
  account->gate.wakers_bill = account->gate.opener == nullptr ? bill_to_pass_on(*waker) : nullptr;
}

// Whoever releases a lock hands no work to the thread that gets it next.
bool has_waited_for_lock(const Thread& thread) {
  const Ref object = thread.acting_object();
  const Ref blocker = object != Ref::null ? Object::at(object)->field<Ref>(known::thread_park_blocker) : Ref::null;
  if (blocker == Ref::null) return false;
  const Klass* klass = Object::at(blocker)->klass();
  return klass->package() == "java/util/concurrent/locks"_symbol && !klass->name().view().ends_with("$ConditionObject");
}

void end_wait() {
  StepAccount& account = own_account();
  std::unique_lock lock(gate_ledger().mutex);
  const std::optional<std::shared_ptr<Bill>> bill = std::exchange(account.gate.wakers_bill, std::nullopt);
  lock.unlock();
  if (bill && !has_waited_for_lock(account.thread())) hire(account, *bill, Hiring::woken);
}

void begin_errand(StepAccount& account, Errand errand) {
  change_gate(account, [&](Gate& gate) { gate.outer_errands.push_back(std::exchange(gate.errand, errand)); });
  const UnfailingAllocation unfailing(changing_gates);
  account.first_uses.pause();
}

void end_errand() {
  StepAccount& account = own_account();
  change_gate(account, [](Gate& gate) {
    gate.errand = gate.outer_errands.back();
    gate.outer_errands.pop_back();
  });
  account.first_uses.resume();
}

// Behind a closed gate there is nothing to pause, so a method that an initialiser calls can still open it.
void begin_vm_work(bool& has_begun) {
  StepAccount& account = own_account();
  if (!account.is_counting() && account.gate.errand.initializing == Initializing::no) return;
  begin_errand(account, {account.gate.bill != nullptr});
  has_begun = true;
}

void begin_initializer(bool& has_begun) {
  if (gate_ledger().initializer_limits.stop == nullptr) return;
  StepAccount& account = own_account();
  const bool is_for_counted_code = account.gate.bill != nullptr;
  if (account.gate.outer_errands.empty())
    account.gate.initializer_steps[static_cast<size_t>(Initializing::for_other_code)] = 0;
  begin_errand(account, {is_for_counted_code,
                         is_for_counted_code ? Initializing::for_counted_code : Initializing::for_other_code});
  has_begun = true;
}

bool is_itemized(const Gate& gate) {
  const Bill* bill = gate.bill.get();
  while (bill != nullptr && bill->items == nullptr) bill = bill->outer.get();
  return bill != nullptr;
}

template <typename Change>
void change_items(const Gate& gate, uint32_t method, Change change) {
  for (Bill* bill = gate.bill.get(); bill != nullptr; bill = bill->outer.get()) {
    if (bill->items == nullptr) continue;
    if (method >= bill->items->size()) bill->items->resize(method + 1);
    change((*bill->items)[method]);
  }
}

}  // namespace

void listen_to(VmEvents& events) {
  events.vm_work_begins.listen(begin_vm_work);
  events.application_initializer_begins.listen(begin_initializer);
  events.vm_work_ends.listen(end_errand);
  events.thread_starts.listen(note_start);
  events.thread_is_woken.listen(note_waking);
  events.wait_ends.listen(end_wait);
}

void enter(const Slot* frame) {
  StepAccount& account = own_account();
  if (account.gate.opener == nullptr) change_gate(account, [&](Gate& gate) { open_bill(gate, frame); });
}

void leave(const Slot* frame) {
  if (!BytecodeTracer::has_gate()) return;
  StepAccount& account = own_account();
  if (account.gate.opener >= frame) close_bill(account, nullptr);
}

void limit_initializers(uint64_t for_counted_code, uint64_t for_other_code,
                        std::function<void(uint64_t, uint64_t)> stop) {
  gate_ledger().initializer_limits = {{0, for_counted_code, for_other_code}, std::move(stop)};
}

uint64_t cost_of(const std::function<void()>& body, Items* items) {
  StepAccount& account = own_account();
  const Slot* const outer_opener = account.gate.opener;
  if (account.gate.bill == nullptr) account.first_uses.forget_misses();
  begin_errand(account, {});
  change_gate(account, [&](Gate& gate) {
    open_bill(gate, account.thread().anchor.frame);
    gate.bill->items = items;
  });
  const std::shared_ptr<Bill> bill = account.gate.bill;
  const auto close = [&] {
    close_bill(account, outer_opener);
    end_errand();
  };
  try {
    body();
  } catch (...) {
    close();
    throw;
  }
  close();
  return bill->steps - std::min(bill->steps, bill->refunds);
}

void refund(uint64_t steps) {
  if (steps == 0) return;
  StepAccount& account = own_account();
  const std::lock_guard lock(gate_ledger().mutex);
  if (!account.is_counting()) return;
  for (Bill* bill = account.gate.bill.get(); bill != nullptr; bill = bill->outer.get()) bill->refunds += steps;
  if (!is_itemized(account.gate)) return;
  account.first_uses.take_back(steps, [&](uint32_t method, const Item& refunded) {
    change_items(account.gate, method, [&](Item& item) { item -= refunded; });
  });
}

void itemize(uint32_t method, Item step) {
  StepAccount& account = own_account();
  if (!is_itemized(account.gate)) return;
  const UnfailingAllocation unfailing("while a cost was broken down");
  step += std::exchange(account.gate.made_in_runtime, {});
  change_items(account.gate, method, [&](Item& item) { item += step; });
  account.first_uses.note_step(method, step);
}

void itemize_allocation(size_t size) {
  if (!options().trace.measures_costs) return;
  auto* account = Thread::current().trace_data.find<StepAccount>();
  if (account != nullptr && account->is_counting() && is_itemized(account->gate))
    account->gate.made_in_runtime += {0, 1, size};
}

void hand_over(Ref task) {
  const StepAccount& account = own_account();
  if (task == Ref::null || !account.is_counting()) return;
  const std::lock_guard lock(gate_ledger().mutex);
  HandedWork::Task& handed = gate_ledger().handed_work.tasks[task];
  if (handed.bill != account.gate.bill) handed = {bill_to_pass_on(account)};
  handed.copies++;
}

void take_over(Ref task) {
  StepAccount& account = own_account();
  WeakTable<HandedWork::Task>& tasks = gate_ledger().handed_work.tasks;
  std::unique_lock lock(gate_ledger().mutex);
  HandedWork::Task* handed = tasks.find(task);
  if (handed == nullptr) return;
  const std::shared_ptr<Bill> bill = nearest_open(handed->bill);
  if (--handed->copies == 0 || bill == nullptr) tasks.erase(task);
  lock.unlock();
  if (bill != nullptr) hire(account, bill, Hiring::given_task);
}

void pass_to_virtual(StepAccount& carrier, Gate& gate, bool is_start) {
  carrier.first_uses.pause();
  const Hiring reason = is_start ? Hiring::started : Hiring::woken;
  const ContinuationEntry& entry = *carrier.thread().continuation;
  const bool has_wanted_lock =
      (entry.waiter != nullptr && entry.waiter->wants_lock) || has_waited_for_lock(carrier.thread());
  gate.work_for(gate.bill, gate.hiring);
  if (gate.opener == nullptr && gate.hiring <= reason && !has_wanted_lock)
    gate.work_for(carrier.is_counting() ? bill_to_pass_on(carrier) : carrier.gate.bill, reason);
}

void end_task() {
  StepAccount& account = own_account();
  if (account.gate.bill != nullptr) hire(account, nullptr, Hiring::given_task);
}

}  // namespace vm::gates

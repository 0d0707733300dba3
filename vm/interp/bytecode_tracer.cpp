// An atomic add for each step would cost more than the step. So a thread is granted a budget of steps, which its
// codelets count down, and settles up when that runs out. Grants shrink as the next wanted step comes near.
#include "interp/bytecode_tracer.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <thread>
#include <vector>

#include "base/build_kind.hpp"
#include "base/immortal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "heap/roots.hpp"
#include "interp/slow_paths.hpp"
#include "interp/stream.hpp"
#include "object/klass.hpp"
#include "runtime/service_threads.hpp"

namespace vm {
namespace {

class Account;

// Taken for every step that a closure sees, so it costs one atomic instruction where a mutex costs two. Nobody wakes
// a waiter; it dozes, since the holder may be at the debugger's prompt.
class StepLock {
 public:
  void lock() {
    if (is_held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      wait();
    }
  }
  bool try_lock() { return !is_held_.exchange(true, std::memory_order_acquire); }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  [[gnu::noinline]] void wait() {
    constexpr int yields = 20;
    constexpr int longest_nap = 2000;
    for (int nap = -yields; is_held_.exchange(true, std::memory_order_acquire); nap = std::min(nap + 1, longest_nap)) {
      if (nap < 0) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(nap));
      }
    }
  }

  std::atomic<bool> is_held_ = false;
};

struct Ledger {
  BytecodeClosure* closure = nullptr;
  BytecodeTracer::Scope scope = [](const Method& method) { return !method.holder()->is_from_jdk(); };
  BytecodeTracer::Scope opens_gate;
  StepLock mutex;
  std::vector<Account*> accounts;
  uint64_t settled = 0;  // Steps that have been counted.
  uint64_t granted = 0;  // Steps that threads may yet take without a call.
  uint64_t wanted = 0;   // The closure's next_wanted_step().
  uint32_t threads = 0;
  uint64_t first_step_of_second_thread = 0;
  bool is_finished = false;
};

Ledger& the_ledger = immortal<Ledger>();  // Found once, since each step asks several times.

Ledger& ledger() { return the_ledger; }

struct Gate {
  const Slot* opener = nullptr;
  bool is_paused = false;
};

// Its functions need the ledger's lock, except that a thread may read its own gate.
class Account : public Attachment {
 public:
  explicit Account(Thread& thread) : budget_(thread.trace_budget) {
    const std::lock_guard lock(ledger().mutex);
    ledger().accounts.push_back(this);
  }
  ~Account() override {
    const std::lock_guard lock(ledger().mutex);
    settle();
    std::erase(ledger().accounts, this);
  }

  static Account& of(Thread& thread) {
    if (auto* account = thread.trace_data.find<Account>()) return *account;
    const UnfailingAllocation unfailing("while a thread began to be traced");
    return thread.trace_data.get<Account>(thread);
  }

  bool is_counting() const { return !is_service_ && (!is_gated_ || (gate.opener != nullptr && !gate.is_paused)); }

  uint64_t unsettled() const {
    return grant_ - std::clamp<int64_t>(budget_.load(std::memory_order_relaxed) - 1, 0, grant_);
  }

  void settle() {
    if (grant_ == 0) return budget_.store(1, std::memory_order_relaxed);
    const uint64_t taken = unsettled();
    steps += taken;
    ledger().settled += taken;
    ledger().granted -= grant_;
    grant(0);
  }

  // The step after these calls the tracer.
  void grant(int64_t count) {
    grant_ = count;
    ledger().granted += count;
    budget_.store(count + 1, std::memory_order_relaxed);
  }

  // Until the next settle(), steps neither count nor call.
  void look_away() { budget_.store(std::numeric_limits<int64_t>::max(), std::memory_order_relaxed); }

  uint32_t number = 0;  // Until its first step.
  uint64_t steps = 0;
  size_t latest_site = 0;
  Gate gate;

 private:
  std::atomic_ref<int64_t> budget_;
  int64_t grant_ = 0;
  bool is_service_ = is_service_thread();
  bool is_gated_ = BytecodeTracer::has_gate();
};

// Returns the steps that the thread has taken.
uint64_t change_gate(Account& account, Gate gate) {
  const std::lock_guard lock(ledger().mutex);
  account.settle();
  account.gate = gate;
  if (!account.is_counting()) account.look_away();
  return account.steps;
}

template <typename Receive>
void pass_anchored_step(const Thread& thread, Account& account, Receive receive) {
  Ledger& book = ledger();
  const auto [position, state, slots] = thread.anchor;
  const Stream& stream = Stream::holding(position);
  const Frame frame{&stream.method(), slots, position, state};
  // Most steps follow the one before, which saves the search.
  const size_t next = ++account.latest_site;
  const bool is_next = state == FrameState::instruction && next < stream.sites.size() &&
                       stream.address_of(stream.sites[next].word) == position;
  const Site& site = is_next ? stream.sites[next] : stream.site_at(position, state);
  if (state == FrameState::instruction) account.latest_site = &site - stream.sites.data();
  receive(Step{book.settled, account.number, site.place.bci, frame});
  book.wanted = book.closure->next_wanted_step();
}

// Only the other threads' counts can tell whether this is the wanted step.
[[gnu::noinline]] void settle_all(std::unique_lock<StepLock>& lock) {
  lock.unlock();
  stop_the_world([] {
    const std::lock_guard stopped(ledger().mutex);
    for (Account* account : ledger().accounts) account->settle();
  });
  lock.lock();
}

void take_step(Thread& thread) {
  constexpr uint64_t largest_grant = uint64_t{1} << 30;
  Ledger& book = ledger();
  Account& account = Account::of(thread);
  std::unique_lock lock(book.mutex);
  account.settle();
  while (book.granted != 0 && book.settled + book.granted + 1 >= book.wanted && account.is_counting() &&
         !book.is_finished)
    settle_all(lock);
  if (book.is_finished || !account.is_counting()) return account.look_away();
  account.steps++;
  book.settled++;
  if (account.number == 0 && (account.number = ++book.threads) == 2) book.first_step_of_second_thread = book.settled;
  if (book.settled >= book.wanted)
    pass_anchored_step(thread, account, [&](const Step& step) { book.closure->trace(step); });
  const uint64_t promised = book.settled + book.granted;
  if (book.wanted > promised + 1)
    account.grant(static_cast<int64_t>(std::min((book.wanted - promised - 1) / 2, largest_grant)));
}

}  // namespace

void BytecodeTracer::set_closure(BytecodeClosure* closure) {
  ledger().closure = closure;
  ledger().wanted = closure->next_wanted_step();
}

void BytecodeTracer::set_scope(Scope scope) { ledger().scope = std::move(scope); }

void BytecodeTracer::set_gate(Scope opens_gate) { ledger().opens_gate = std::move(opens_gate); }

BytecodeClosure* BytecodeTracer::closure() { return is_product ? nullptr : ledger().closure; }

bool BytecodeTracer::is_in_scope(const Method& method) { return closure() != nullptr && ledger().scope(method); }

bool BytecodeTracer::has_gate() { return closure() != nullptr && ledger().opens_gate != nullptr; }

bool BytecodeTracer::opens_gate(const Method& method) { return has_gate() && ledger().opens_gate(method); }

void BytecodeTracer::between_steps(const std::function<void(uint64_t)>& action) {
  Ledger& book = ledger();
  const std::lock_guard lock(book.mutex);
  if (book.is_finished) return;
  uint64_t steps = book.settled;
  for (const Account* account : book.accounts) steps += account->unsettled();
  action(steps);
}

void BytecodeTracer::finish(const std::function<void(uint64_t)>& last_words) {
  between_steps([&](uint64_t steps) {
    ledger().is_finished = true;
    last_words(steps);
  });
}

bool BytecodeTracer::seize() {
  constexpr int attempts = 2000;
  for (int i = 0; i < attempts && !ledger().mutex.try_lock(); i++) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return !ledger().is_finished;
}

uint64_t BytecodeTracer::count_steps_of(const std::function<void()>& body) {
  Thread& thread = Thread::current();
  Account& account = Account::of(thread);
  const Gate outer = account.gate;
  const uint64_t before = change_gate(account, {outer.opener != nullptr ? outer.opener : thread.anchor.frame});
  try {
    body();
  } catch (...) {
    change_gate(account, outer);
    throw;
  }
  return change_gate(account, outer) - before;
}

const Slot* BytecodeTracer::gate_frame() { return Account::of(Thread::current()).gate.opener; }

uint64_t BytecodeTracer::first_step_of_second_thread() { return ledger().first_step_of_second_thread; }

void BytecodeTracer::trace(TosState state, Slot* cached_value) {
  slow_path::guarded([&] {
    const Handle cached = state == TosState::atos ? from_slot<Handle>(*cached_value) : Handle();
    take_step(Thread::current());
    if (cached) *cached_value = to_slot(cached);
  });
}

void BytecodeTracer::trace_exception(ExceptionEvent::Kind kind, Ref exception) {
  if (closure() == nullptr || !closure()->wants_exceptions()) return;
  const UnfailingAllocation unfailing("while an exception was traced");
  const HandleScope scope;
  Thread& thread = Thread::current();
  Account& account = Account::of(thread);
  const std::lock_guard lock(ledger().mutex);
  if (ledger().is_finished || !account.is_counting() || account.number == 0) return;
  account.settle();
  pass_anchored_step(thread, account, [&](const Step& step) { closure()->trace_exception({kind, exception, step}); });
}

void BytecodeTracer::enter_gate() {
  Thread& thread = Thread::current();
  Account& account = Account::of(thread);
  if (account.gate.opener == nullptr) change_gate(account, {thread.anchor.frame});
}

void BytecodeTracer::leave_gate() {
  if (!has_gate()) return;
  Thread& thread = Thread::current();
  Account& account = Account::of(thread);
  if (account.gate.opener == thread.anchor.frame) change_gate(account, {});
}

// Behind a closed gate there is nothing to pause, so a method that an initialiser calls can still open it.
bool BytecodeTracer::pause_gate() {
  if (!has_gate()) return false;
  Account& account = Account::of(Thread::current());
  if (!account.is_counting()) return false;
  change_gate(account, {account.gate.opener, true});
  return true;
}

void BytecodeTracer::resume_gate() {
  Account& account = Account::of(Thread::current());
  change_gate(account, {account.gate.opener, false});
}

}  // namespace vm

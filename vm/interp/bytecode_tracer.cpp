// An atomic add for each step would cost more than the step. So a thread is granted a budget of steps, which its
// codelets count down, and settles up when that runs out. Grants shrink as the next wanted step comes near.
#include "interp/bytecode_tracer.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "base/build_kind.hpp"
#include "base/immortal.hpp"
#include "heap/roots.hpp"
#include "interp/slow_paths.hpp"
#include "interp/stream.hpp"
#include "object/klass.hpp"

namespace vm {
namespace {

class Account;

struct Ledger {
  BytecodeClosure* closure = nullptr;
  BytecodeTracer::Scope scope = [](const Method& method) { return !method.holder()->is_from_jdk(); };
  std::mutex mutex;
  std::vector<Account*> accounts;
  uint64_t settled = 0;  // Steps that have been counted.
  uint64_t granted = 0;  // Steps that threads may yet take without a call.
  uint32_t threads = 0;
  bool is_finished = false;
};

Ledger& ledger() { return immortal<Ledger>(); }

class Account : public Attachment {
 public:
  explicit Account(Thread& thread) : budget_(thread.trace_budget) {
    const std::lock_guard lock(ledger().mutex);
    number_ = ++ledger().threads;
    ledger().accounts.push_back(this);
  }
  ~Account() override {
    const std::lock_guard lock(ledger().mutex);
    settle();
    std::erase(ledger().accounts, this);
  }

  uint32_t number() const { return number_; }
  uint64_t unsettled() const { return grant_ - std::clamp<int64_t>(budget_.load(std::memory_order_relaxed) - 1, 0, grant_); }

  void settle() {
    ledger().settled += unsettled();
    ledger().granted -= grant_;
    grant(0);
  }

  // The step after these calls the tracer.
  void grant(int64_t steps) {
    grant_ = steps;
    ledger().granted += steps;
    budget_.store(steps + 1, std::memory_order_relaxed);
  }

 private:
  std::atomic_ref<int64_t> budget_;
  int64_t grant_ = 0;
  uint32_t number_;
};

void take_step(Thread& thread) {
  constexpr uint64_t largest_grant = uint64_t{1} << 30;
  Ledger& book = ledger();
  auto& account = thread.trace_data.get<Account>(thread);
  std::unique_lock lock(book.mutex);
  account.settle();
  if (book.is_finished) return account.grant(largest_grant);
  // Only the other threads' counts can tell whether this is the wanted step.
  while (book.granted != 0 && book.settled + book.granted + 1 >= book.closure->next_wanted_step()) {
    lock.unlock();
    stop_the_world([&] {
      const std::lock_guard stopped(book.mutex);
      for (Account* other : book.accounts) other->settle();
    });
    lock.lock();
    if (book.is_finished) return;
  }
  if (++book.settled >= book.closure->next_wanted_step()) {
    const auto [position, state, slots] = thread.anchor;
    const Stream& stream = Stream::holding(position);
    const Frame frame{&stream.method(), slots, position, state};
    book.closure->trace({book.settled, account.number(), stream.site_at(position, state).place.bci, frame});
  }
  const uint64_t promised = book.settled + book.granted;
  const uint64_t wanted = book.closure->next_wanted_step();
  if (wanted > promised) account.grant(static_cast<int64_t>(std::min((wanted - promised - 1) / 2, largest_grant)));
}

}  // namespace

void BytecodeTracer::set_closure(BytecodeClosure* closure) { ledger().closure = closure; }

void BytecodeTracer::set_scope(Scope scope) { ledger().scope = std::move(scope); }

BytecodeClosure* BytecodeTracer::closure() { return is_product ? nullptr : ledger().closure; }

bool BytecodeTracer::is_in_scope(const Method& method) { return closure() != nullptr && ledger().scope(method); }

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

void BytecodeTracer::trace(TosState state, Slot* cached_value) {
  slow_path::guarded([&] {
    const Handle cached = state == TosState::atos ? from_slot<Handle>(*cached_value) : Handle();
    take_step(Thread::current());
    if (cached) *cached_value = to_slot(cached);
  });
}

}  // namespace vm
